//! Times detection beside chardetng and beside validation: `cargo compare-detection [CASES.tsv]`.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use clap::Parser;
use fastrand::Rng;
use utf8scan_benches::table::{self, figure};
use utf8scan_benches::timing::{Work, best_times};
use utf8scan_detect::{Encoding, detect, double_encoded};

/// Times detection beside chardetng.
#[derive(Parser)]
struct Arguments {
    /// Records to time in place of generated ones: lines of an encoding, a stratum and hex
    cases: Option<PathBuf>,
}

const BUDGET: Duration = Duration::from_millis(120);

const RUSSIAN: &str = "заказ отправлен склад Москва цена товара доставка завтра счёт оплачен клиент \
    улица дом красный большой размер новая книга спасибо";
const JAPANESE: &str = "注文 発送 しました 東京都 商品 価格 お届け 請求書 ありがとう 在庫 確認 サイズ 新しい 住所 田中";

/// Words for generated text.
const VOCABULARIES: [(Encoding, &str); 9] = [
    (Encoding::UTF_8, RUSSIAN),
    (Encoding::UTF_8, JAPANESE),
    (
        Encoding::BIG5,
        "訂單 已經 出貨 台北市 商品 價格 送達 發票 謝謝 庫存 確認 尺寸 新的 地址 客戶 電話",
    ),
    (
        Encoding::GBK,
        "订单 已经 发货 北京市 商品 价格 送达 发票 谢谢 库存 确认 尺寸 新的 地址 客户 电话",
    ),
    (Encoding::SHIFT_JIS, JAPANESE),
    (Encoding::EUC_JP, JAPANESE),
    (
        Encoding::EUC_KR,
        "주문 배송 되었습니다 서울시 상품 가격 도착 영수증 감사합니다 재고 확인 크기 주소 고객",
    ),
    (Encoding::WINDOWS_1251, RUSSIAN),
    (
        Encoding::WINDOWS_1252,
        "commande expédiée à côté prix de la pièce reçu déjà payé Noël rue très dépôt",
    ),
];

/// Inputs by the name of their encoding.
type Inputs = BTreeMap<&'static str, Vec<Vec<u8>>>;

fn main() -> Result<()> {
    let records = match Arguments::parse().cases {
        Some(path) => read_cases(&path).with_context(|| format!("cannot read {path:?}"))?,
        None => generate(500, 1),
    };
    compare("Detection of a short record", &records);
    compare("Detection of a 4 KB file", &generate(20, 4_000));
    compare("Detection of a 500 KB file", &generate(1, 500_000));
    beside_validation("Detection", |bytes| detect(bytes).is_valid_utf8());
    beside_validation("Search for double-encoded text", |bytes| {
        double_encoded::find(bytes, 0..bytes.len()).is_none()
    });
    Ok(())
}

/// Times a `check` that sound UTF-8 passes, and that should therefore keep up with validation.
fn beside_validation(title: &str, check: fn(&[u8]) -> bool) {
    let mut rows = vec![["Text", "GB/s", "is_valid GB/s", "Ratio"].map(String::from).to_vec()];
    for sample in utf8scan_benches::sample::generated() {
        let text = sample.fresh(16_000_000);
        let times = best_times(Work::Fresh, 2, BUDGET, |contender, repeats| {
            for _ in 0..repeats {
                let bytes = black_box(text.as_bytes());
                assert!(if contender == 0 { check(bytes) } else { utf8scan::is_valid(bytes) });
            }
        });
        let speed = |seconds: f64| figure(text.len() as f64 / seconds / 1e9);
        let ratio = format!("{}x", figure(times[1] / times[0]));
        rows.push(vec![sample.name, speed(times[0]), speed(times[1]), ratio]);
    }
    table::print(&format!("{title}, on 16 MB of UTF-8 and one core"), &rows);
}

fn read_cases(path: &Path) -> Result<Inputs> {
    let mut inputs = Inputs::new();
    for line in std::fs::read_to_string(path)?.lines() {
        let [label, _, hex, ..] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("expected an encoding, a stratum and hex, separated by tabs");
        };
        let bytes = hex::decode(hex)?;
        inputs.entry(label.parse::<Encoding>()?.name()).or_default().push(bytes);
    }
    ensure!(!inputs.is_empty(), "it is empty");
    Ok(inputs)
}

/// For each vocabulary, `count` inputs of as many JSON records as make `len` bytes.
fn generate(count: usize, len: usize) -> Inputs {
    let (mut inputs, mut rng) = (Inputs::new(), Rng::with_seed(4));
    for (encoding, vocabulary) in VOCABULARIES {
        let words: Vec<_> = vocabulary.split(' ').collect();
        let encoder = encoding.whatwg().expect("these are all WHATWG's");
        for _ in 0..count {
            let mut bytes = Vec::new();
            while bytes.len() < len {
                let name: Vec<_> =
                    (0..rng.usize(1..6)).filter_map(|_| rng.choice(&words).copied()).collect();
                let record =
                    format!("{{\"id\": {}, \"name\": \"{}\"}}\n", rng.u32(..), name.join(" "));
                bytes.extend(&*encoder.encode(&record).0);
            }
            inputs.entry(encoding.name()).or_default().push(bytes);
        }
    }
    inputs
}

fn compare(title: &str, inputs: &Inputs) {
    let mut rows =
        vec![["Encoding", "utf8scan µs", "chardetng µs", "Ratio"].map(String::from).to_vec()];
    for (name, inputs) in inputs {
        let times = best_times(Work::Fresh, 2, BUDGET, |contender, repeats| {
            for bytes in (0..repeats).flat_map(|_| inputs) {
                if contender == 0 {
                    black_box(detect(black_box(bytes)).encoding());
                } else {
                    let mut rival = EncodingDetector::new(Iso2022JpDetection::Allow);
                    rival.feed(black_box(bytes), true);
                    black_box(rival.guess(None, Utf8Detection::Allow));
                }
            }
        });
        let micros = |seconds: f64| figure(seconds * 1e6 / inputs.len() as f64);
        let ratio = format!("{}x", figure(times[1] / times[0]));
        rows.push(vec![(*name).to_owned(), micros(times[0]), micros(times[1]), ratio]);
    }
    table::print(title, &rows);
}

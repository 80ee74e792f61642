//! Detection through its public interface.

mod agreement;
mod answers;
mod damage;
mod declarations;
mod decoder;
mod double_encoded;
mod keyword_forms;
mod labels;
mod misfits;
mod streams;
mod utf16;

use utf8scan_detect::Encoding;

fn encoding(label: &str) -> Encoding {
    label.parse().unwrap()
}

fn encode(label: &str, text: &str) -> Vec<u8> {
    match label {
        "utf-16le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        "utf-32le" => text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        "utf-32be" => text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
        _ if encoding(label).is_single_byte() => {
            let characters = encoding(label).single_byte_characters().unwrap();
            let byte = |c| characters.iter().position(|&other| other == c).map(|byte| byte as u8);
            text.chars().map(byte).collect::<Option<_>>().expect(text)
        }
        _ => {
            let (bytes, _, is_lossy) = encoding(label).whatwg().unwrap().encode(text);
            assert!(!is_lossy, "{label} cannot encode {text}");
            bytes.into_owned()
        }
    }
}

const TRADITIONAL: &str =
    "您的訂單已經出貨，預計明天下午送達台北市信義區，請記得攜帶證件領取包裹。";
const SIMPLIFIED: &str = "您的订单已经发货，预计明天下午送达北京市朝阳区，请记得携带证件领取包裹。";
const RUSSIAN: &str =
    "Ваш заказ отправлен со склада и завтра после обеда будет доставлен в Москву.";
const FRENCH: &str = "Votre commande a été expédiée et sera déposée à côté de l’entrée dès demain.";
const JAPANESE: &str = "ご注文の商品を発送しました。明日の午後に東京都港区へお届けする予定です。";

/// A sentence in each encoding that is detected without being named.
const SENTENCES: &[(&str, &str)] = &[
    ("utf-8", RUSSIAN),
    ("utf-8", SIMPLIFIED),
    ("big5", TRADITIONAL),
    ("gbk", SIMPLIFIED),
    ("gbk", TRADITIONAL),
    ("gb18030", "您的订单已经发货😀，预计明天下午送达北京市朝阳区。"),
    ("shift_jis", JAPANESE),
    ("euc-jp", JAPANESE),
    ("iso-2022-jp", JAPANESE),
    ("euc-kr", "주문하신 상품이 발송되었으며 내일 오후에 서울시 강남구에 도착할 예정입니다."),
    ("utf-16le", SIMPLIFIED),
    ("utf-16be", FRENCH),
    ("utf-16le", RUSSIAN),
    ("utf-32le", RUSSIAN),
    ("utf-32be", SIMPLIFIED),
    ("windows-1252", FRENCH),
    ("macintosh", FRENCH),
    ("ibm850", "Größe und Maße ändern, Straße prüfen, später öffnen und die Tür schließen."),
    ("ibm852", "Zamówienie zostało wysłane, a przesyłkę dostarczą jutro około południa do Łodzi."),
    ("ibm855", RUSSIAN),
    ("ibm857", "Siparişiniz kargoya verildi ve yarın öğleden sonra İstanbul'a ulaşacaktır."),
    ("iso-8859-3", "Ŝi ĵus aĉetis ĉiujn librojn, ĉar hodiaŭ aŭ morgaŭ ŝi loĝos ĉe la ĝardeno."),
    ("windows-1251", RUSSIAN),
    ("koi8-r", RUSSIAN),
    ("koi8-u", "Ваше замовлення відправлено зі складу, і завтра його доставлять до Києва."),
    ("ibm866", RUSSIAN),
    ("iso-8859-5", RUSSIAN),
    ("x-mac-cyrillic", "Моя посылка отправлена из Ярославля, и Вася привезёт её Ирине в Москву."),
    (
        "windows-1250",
        "Zamówienie zostało wysłane, a przesyłkę dostarczą w środę około południa do Łodzi.",
    ),
    ("iso-8859-2", "Vaše objednávka již byla odeslána a zítra ji doručíme až k vašim dveřím."),
    ("windows-1253", "Άλλη μία παραγγελία στάλθηκε από την αποθήκη και θα φτάσει αύριο. Άψογα!"),
    ("windows-1254", "Siparişiniz kargoya verildi ve yarın öğleden sonra İstanbul'a ulaşacaktır."),
    ("windows-1255", "ההזמנה שלך נשלחה מהמחסן ותגיע לירושלים מחר אחרי הצהריים."),
    ("windows-1256", "تم شحن طلبك من المستودع وسيصل إلى القاهرة غدا بعد الظهر."),
    (
        "windows-1257",
        "Jūsų užsakymas išsiųstas iš sandėlio ir rytoj po pietų bus pristatytas į Vilnių.",
    ),
    (
        "windows-1258",
        "Đơn hàng cu\u{309}a ba\u{323}n đa\u{303} đươ\u{323}c gư\u{309}i đi và se\u{303} đê\u{301}n vào ngày mai.",
    ),
    ("windows-874", "คำสั่งซื้อของคุณถูกจัดส่งแล้วและจะถึงกรุงเทพในวันพรุ่งนี้"),
];

//! `convert`, `repair`, `strip-bom`, and the writer that they share.

#[cfg(unix)]
mod advice;
mod convert;
#[cfg(target_os = "linux")]
mod faults;
mod labels;
mod repair;
mod reports;
mod strip_bom;
#[cfg(unix)]
mod writer;

use std::fs;

use utf8scan_detect::encoding_rs::Encoding;

use crate::support::Folder;

const TRADITIONAL: &str = "訂單已經出貨，請於三個工作天內查收。如有問題，歡迎與我們聯絡。\r\n";
const SIMPLIFIED: &str = "订单已经发货，请在三个工作日内查收。如有问题，欢迎与我们联系。\r\n";
const FRENCH: &str = "Votre commande a été expédiée et coûte 12 €. À bientôt, chère cliente !\n";

const RUSSIAN: &str = "Ваш заказ отправлен со склада и скоро прибудет.\n";
/// Its first line has the same bytes in Windows-1250 and Windows-1252.
const CZECH: &str = "Velké množství dodávané zákazníkovi má výhodné ceny.\n\
                     Děkujeme vám za objednávku, těšíme se příště, přijďte včas.\n";

/// UTF-8 with one bad byte, and what `repair` makes of it.
const DAMAGED: &[u8] = b"caf\xC3\xA9 cr\xC3\xA8me \xE6\xB0\xB4 \xFF end\n";
const REPAIRED: &[u8] = "café crème 水 \u{FFFD} end\n".as_bytes();

const PNG: &[u8] =
    b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1F\x15\xC4\x89";
/// `ok\nbad \xFF\n`
const GZIP: &[u8] = b"\x1F\x8B\x08\0\0\0\0\0\x02\x03\xCB\xCF\xE6\x4A\x4A\x4C\x51\xF8\xCF\x05\0\x0C\x7B\xB4\x52\x09\0\0\0";

fn encode(label: &str, text: &str) -> Vec<u8> {
    match label {
        "utf-16le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => {
            let (bytes, _, lossy) = Encoding::for_label(label.as_bytes()).unwrap().encode(text);
            assert!(!lossy, "{label} lacks some of {text}");
            bytes.into_owned()
        }
    }
}

/// Texts one after the other, each in its own encoding.
fn joined(parts: &[(&str, &str)]) -> Vec<u8> {
    parts.iter().flat_map(|(label, text)| encode(label, text)).collect()
}

/// Asserts that `command` turns `bytes` into `text`, by each route, once and for all.
#[track_caller]
fn assert_fixes(bytes: impl AsRef<[u8]>, command: &str, text: &str) {
    let folder = holding(&bytes);
    assert!(folder.run(&format!("{command} f")).exits(0).text() == text);
    assert!(folder.pipe(command, &bytes).exits(0).text() == text);
    folder.run(&format!("{command} f -o new")).exits(0);
    assert!(folder.read("new") == text.as_bytes());
    folder.run(&format!("{command} f --write")).exits(0);
    assert!(folder.read("f") == text.as_bytes());
    assert_eq!(folder.run(&format!("{command} f --write")).exits(0).text(), "");
    assert!(folder.read("f") == text.as_bytes());
}

/// A folder in which the file `f` holds `bytes`.
fn holding(bytes: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("f", bytes);
    folder
}

/// Asserts that `args` leave a file `f` of `bytes` alone, with this status and message.
#[track_caller]
fn assert_untouched(bytes: impl AsRef<[u8]>, args: &str, code: i32, message: &str) {
    let folder = holding(&bytes);
    folder.run(args).exits(code).says(message);
    assert!(folder.read("f") == bytes.as_ref());
    assert_eq!(names(&folder), ["f"]);
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A shell that runs `script` in `folder`, with the binary as `$0`.
#[cfg(unix)]
fn shell(folder: &Folder, script: &str) -> std::process::Output {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, crate::support::BINARY]).current_dir(folder.path(""));
    shell.output().unwrap()
}

#[cfg(unix)]
fn sh(folder: &Folder, script: &str) -> crate::support::Run {
    shell(folder, script).into()
}

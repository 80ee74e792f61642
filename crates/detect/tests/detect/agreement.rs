//! Lines that do not agree with the encoding of the text around them.

use utf8scan_detect::Agreement;

use super::*;

fn lines(label: &str, text: &str, count: usize) -> Vec<u8> {
    encode(label, &format!("{text}\n").repeat(count))
}

#[test]
fn a_line_in_another_encoding_is_found_at_any_depth() {
    for (ours, text, theirs, line) in [
        ("windows-1251", RUSSIAN, "windows-1252", "Grüße aus München"),
        ("windows-1251", RUSSIAN, "koi8-r", "Оплата получена, спасибо за заказ"),
        ("gbk", SIMPLIFIED, "windows-1252", "7,Müller,München"),
        ("gbk", SIMPLIFIED, "euc-kr", "주문하신 상품이 발송되었습니다"),
        ("gbk", SIMPLIFIED, "utf-8", "Grüße für Müller aus München"),
        ("windows-1252", FRENCH, "windows-1250", "Przesyłka została wysłana, dziękuję bardzo"),
    ] {
        let agreement = Agreement::new(encoding(ours), &[]);
        for (count, offset) in [(2, 0), (1500, 0), (1500, 1 << 20)] {
            let sound = lines(ours, text, count);
            assert_eq!(agreement.check(&sound, offset), None, "{ours}");
            let joined = [&sound[..], &lines(theirs, line, 1), &sound].concat();
            let found = agreement.check(&joined, offset).expect(line);
            assert_eq!((found.line.start, found.better), (sound.len(), encoding(theirs)));
        }
    }
}

/// In each, the first encoding reads the last lines as plausible letters.
#[test]
fn lines_appended_in_a_near_relative_are_found() {
    const LITHUANIAN: &str =
        "Jūsų užsakymas išsiųstas iš sandėlio, o siuntėjas jį pristatė į Šiaulius.";
    const SLOVAK: &str = "Vaša objednávka už bola odoslaná a môžeme ju doručiť každý deň.";
    const ROMANIAN: &str = "Comanda „urgentă” a plecat în această zi.";
    for (ours, text, theirs, last) in [
        (
            "windows-1257",
            LITHUANIAN,
            "windows-1252",
            "Nuk mund të gjendet faqja\nDuhet të jepni një vlerë",
        ),
        ("windows-1257", LITHUANIAN, "windows-1250", "Odaberite način plaćanja"),
        ("windows-1252", FRENCH, "windows-1250", "Izberite način dostave\nPočakajte trenutek"),
        (
            "windows-1252",
            FRENCH,
            "iso-8859-2",
            "A megadott név már létezik\nKérjük, ellenőrizze a címet",
        ),
        (
            "windows-1251",
            RUSSIAN,
            "windows-1252",
            "La riga di comando è cambiata\nIl file non è valido",
        ),
        ("windows-1251", RUSSIAN, "x-mac-cyrillic", "Сохраните страницу"),
        ("iso-8859-2", SLOVAK, "windows-1254", "İptal edildi"),
        ("windows-1250", ROMANIAN, "iso-8859-16", "Fișierul lipsește"),
    ] {
        let agreement = Agreement::new(encoding(ours), &[]);
        for (count, offset) in [(20, 0), (1500, 0), (1500, 1 << 30)] {
            let sound = lines(ours, text, count);
            assert_eq!(agreement.check_last(&sound, offset), None, "{ours}");
            let joined = [&sound[..], &lines(theirs, last, 1)].concat();
            let found = agreement.check_last(&joined, offset).expect(last);
            assert!(found.line.start >= sound.len(), "{last}");
            let true_text = encoding(theirs).decode_lossy(&joined[found.line.clone()]);
            assert_eq!(found.better.decode_lossy(&joined[found.line]), true_text);
        }
    }
}

#[test]
fn other_lines_in_the_same_encoding_agree() {
    for (label, text, last) in [
        ("windows-1252", FRENCH, "Nuk mund të gjendet faqja"),
        ("windows-1250", "Comanda a plecat în această zi.", "Fişierul lipseşte"),
        ("windows-1251", RUSSIAN, "it’s"),
        ("windows-1250", "Přejeme hezký den.", "it’s"),
        ("windows-1252", "Grüße aus München", "don’t"),
        ("windows-1252", "Grüße aus München", "l’eau"),
        ("windows-1252", "Grüße aus München", "Loading…"),
        ("windows-1252", "Grüße aus München", "© 2024"),
        ("windows-1251", RUSSIAN, "20°C"),
        ("windows-1252", FRENCH, "Peña, São João, Søren Kjær"),
        (
            "windows-1251",
            RUSSIAN,
            "Whether the user’s full name is shown on the lock screen or not",
        ),
    ] {
        let block = [lines(label, text, 20), lines(label, last, 1)].concat();
        assert_eq!(Agreement::new(encoding(label), &[]).check(&block, 0), None, "{last}");
    }
}

#[test]
fn an_odd_word_is_no_worse_for_being_repeated() {
    for (label, text, odd) in
        [("windows-1252", FRENCH, "Mars 4)†"), ("koi8-r", RUSSIAN, "ДД/ММ/ГГ")]
    {
        let block =
            [lines(label, text, 900), lines(label, odd, 50), lines(label, text, 1)].concat();
        assert_eq!(Agreement::new(encoding(label), &[]).check(&block, 0), None, "{odd}");
    }
}

#[test]
fn other_byte_orders_and_escapes_are_found() {
    for (ours, theirs) in
        [("utf-16le", "utf-16be"), ("utf-16be", "utf-16le"), ("euc-jp", "iso-2022-jp")]
    {
        let block = [lines(ours, JAPANESE, 3), lines(theirs, JAPANESE, 1)].concat();
        let found = Agreement::new(encoding(ours), &[]).check(&block, 0).unwrap();
        assert_eq!(
            (found.line.start, found.better),
            (lines(ours, JAPANESE, 3).len(), encoding(theirs))
        );
    }
}

#[test]
fn utf16_and_bytes_do_not_mix() {
    let wide = Agreement::new(Encoding::UTF_16LE, &[]);
    assert_eq!(wide.check(b"o\0k\0\n\0done\r\n", 0).unwrap().line, 6..12);
    for text in ["上海上午上线\n上上\n", "ਤੁਹਾਡਾ ਆਰਡਰ ਭੇਜਿਆ ਗਿਆ ਹੈ", "તમારો ઓર્ડર\n"]
    {
        assert_eq!(wide.check(&encode("utf-16le", text), 0), None, "{text}");
    }
    let (around, line) =
        (lines("utf-16le", SIMPLIFIED, 3), lines("windows-1252", "Ja, löschen", 1));
    assert_eq!(
        wide.check(&[&around[..], &line, &around].concat(), 0).unwrap().line.start,
        around.len()
    );
    let narrow = Agreement::new(Encoding::UTF_8, &[]);
    let found = narrow.check(b"start\nd\0o\0n\0e\0\r\0\n\0", 0).unwrap();
    assert_eq!((found.line.start, found.better), (6, Encoding::UTF_16LE));
    assert_eq!(narrow.check(b"one name\n\0another\n\0", 0), None);
}

#[test]
fn real_utf8_is_told_from_accidents() {
    let parts = |label, line: &[u8]| -> Vec<String> {
        let parts = Agreement::new(encoding(label), &[]).utf8_parts(line).into_iter();
        parts.map(|part| String::from_utf8_lossy(&line[part]).into()).collect()
    };
    assert_eq!(parts("windows-1252", b"caf\xC3\xA9 or caf\xE9\n"), ["é"]);
    assert_eq!(parts("windows-1251", &encode("windows-1251", "Дія: перевірка\n")), [""; 0]);
    assert_eq!(
        parts("gbk", &["订单已经发货 ".into(), encode("gbk", "暂停")].concat()),
        ["订单已经发货"]
    );
    assert_eq!(parts("gbk", &encode("gbk", "营业 暂停\n")), [""; 0]);

    let gbk = Agreement::new(Encoding::GBK, &[]);
    let bad = lines("gbk", "暂停", 1);
    for (label, line, count, is_doubtful) in [
        ("gbk", "营业", 1, false),
        ("gbk", "页", 2, true),
        ("utf-8", "café", 2, false),
        ("utf-8", "© 2022", 2, false),
        ("utf-8", "是", 2, false),
    ] {
        let block = [&bad[..], &lines(label, line, 1), &bad].concat();
        let mut parts = gbk.legacy_parts(&block);
        let doubt = gbk.add_accidents(&block, &mut parts);
        assert_eq!((parts.len(), doubt.is_some()), (count, is_doubtful), "{line}");
    }
    assert_eq!(gbk.find_utf8(&encode("gbk", "7,营业\n")), None);
    assert_eq!(
        gbk.find_utf8(&[lines("gbk", "暂停", 1), SIMPLIFIED.into()].concat()).unwrap().line.start,
        5
    );
}

#[test]
fn accidental_utf8_at_the_edge_of_legacy_lines_is_not_passed_over() {
    let utf8 = lines("utf-8", FRENCH, 5);
    for (label, accident, text) in [
        ("windows-874", "ลบ %s", "คำสั่งซื้อ"),
        ("ibm855", "Ред", RUSSIAN),
        ("ibm855", "%s КБ", RUSSIAN),
    ] {
        let (accident, bad) = (lines(label, accident, 1), lines(label, text, 2));
        assert!(str::from_utf8(&accident).is_ok());
        let block = [&utf8[..], &accident, &bad, &accident].concat();
        let agreement = Agreement::new(encoding(label), &[]);
        let mut parts = agreement.legacy_parts(&block);
        let doubt = agreement.add_accidents(&block, &mut parts).map(|doubt| doubt.line);
        assert_eq!(doubt.as_ref().unwrap_or(&parts[0]).start, utf8.len(), "{label}");
    }
}

#[test]
fn a_cut_character_is_not_another_encoding() {
    let block = [&lines("shift_jis", JAPANESE, 20)[..], b"\xE0"].concat();
    assert_eq!(Agreement::new(Encoding::SHIFT_JIS, &[]).check(&block, 0), None);
}

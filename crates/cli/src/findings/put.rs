//! Appends words and numbers, several times as fast as formatting would.

pub trait Put {
    fn text(&mut self, text: &str) -> &mut Self;
    fn number(&mut self, number: u64) -> &mut Self;
    /// As `E6 B0 41`.
    fn hex(&mut self, bytes: &[u8]) -> &mut Self;
}

impl Put for Vec<u8> {
    #[inline(always)]
    fn text(&mut self, text: &str) -> &mut Self {
        self.extend_from_slice(text.as_bytes());
        self
    }

    #[inline(always)]
    fn number(&mut self, number: u64) -> &mut Self {
        match u8::try_from(number) {
            Ok(digit @ 0..=9) => self.push(b'0' + digit),
            _ => self.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        }
        self
    }

    #[inline(always)]
    fn hex(&mut self, bytes: &[u8]) -> &mut Self {
        for (index, byte) in bytes.iter().enumerate() {
            let [high, low] =
                [byte >> 4, byte & 0xF].map(|it| b"0123456789ABCDEF"[usize::from(it)]);
            if index == 0 { self.extend([high, low]) } else { self.extend([b' ', high, low]) }
        }
        self
    }
}

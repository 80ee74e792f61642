//! The last bytes before a place, which are all that the bytes after it depend on.

/// The last four bytes of some text. At the start of an input, which is the default, they are NUL.
///
/// ```
/// use utf8scan_scalar::Tail;
/// assert_eq!(Tail::START.followed_by(b"caf").followed_by(b"\xC3").bytes(), *b"caf\xC3");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tail(u32);

impl Tail {
    /// What comes before an input.
    pub const START: Self = Self(0);

    /// The tail once `bytes` have come too.
    ///
    /// # Relied on by `unsafe` code
    ///
    /// A kernel takes the result for the context of the bytes that come next.
    ///
    /// ```
    /// # use utf8scan_scalar::Tail;
    /// assert_eq!(Tail::START.followed_by(b"ok").bytes(), *b"\0\0ok");
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn followed_by(self, bytes: &[u8]) -> Self {
        Self(match *bytes {
            [.., a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
            [b, c, d] => self.0 >> 24 | u32::from_le_bytes([0, b, c, d]),
            [c, d] => self.0 >> 16 | u32::from_le_bytes([0, 0, c, d]),
            [d] => self.0 >> 8 | u32::from_le_bytes([0, 0, 0, d]),
            [] => self.0,
        })
    }

    /// The bytes, in order.
    ///
    /// ```
    /// assert_eq!(utf8scan_scalar::Tail::START.bytes(), [0; 4]);
    /// ```
    #[inline(always)]
    pub fn bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    /// The bytes as a little-endian number.
    ///
    /// ```
    /// # use utf8scan_scalar::Tail;
    /// assert_eq!(Tail::START.followed_by(b"\xC3").word(), 0xC300_0000);
    /// ```
    #[inline(always)]
    pub fn word(self) -> u32 {
        self.0
    }

    /// Whether one of the last three bytes is a lead that calls for more bytes than have come.
    ///
    /// # Relied on by `unsafe` code
    ///
    /// A kernel takes `false` to mean that good positions end on a whole character.
    ///
    /// ```
    /// # use utf8scan_scalar::Tail;
    /// assert!(Tail::START.followed_by(b"\xE6\xB0").is_open());
    /// ```
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.open_leads() != 0
    }

    /// How many bytes have come from the first such lead on, or 0 if there is none.
    ///
    /// It judges nothing. For bytes not yet validated, see [`crate::boundary::cut_len`].
    ///
    /// # Relied on by `unsafe` code
    ///
    /// Through `resume_point`.
    ///
    /// ```
    /// # use utf8scan_scalar::Tail;
    /// assert_eq!(Tail::START.followed_by(b"a\xE6\xB0").open_len(), 2);
    /// assert_eq!(Tail::START.followed_by(b"a\xE6\xB0\xB4").open_len(), 0);
    /// ```
    #[inline(always)]
    pub fn open_len(self) -> usize {
        4 - self.open_leads().trailing_zeros() as usize / 8
    }

    /// The high bit of each byte that is such a lead.
    #[inline(always)]
    fn open_leads(self) -> u32 {
        let too_wide = u32::from_le_bytes([0, 0xF0, 0xE0, 0xC0]);
        // A byte with all of those bits leaves 0 here, which alone borrows when 1 is taken off.
        let missing_bits = (!self.0 & too_wide) >> 1;
        missing_bits.wrapping_sub(0x0101_0100) & 0x8080_8000
    }
}

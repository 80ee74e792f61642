//! What PAX records and GNU long names say about the member after them.

use super::data::{Data, error};
use super::sparse::{Map, decimal};
use crate::limits::Context;
use crate::{Error, ErrorKind};

#[derive(Default)]
pub(super) struct Extensions {
    name: Option<Vec<u8>>,
    pub(super) size: Option<u64>,
    /// A sparse member is stored under a made-up name. This is its own.
    sparse_name: Option<Vec<u8>>,
    /// The size of a sparse member, with its holes.
    sparse_size: Option<u64>,
    /// Offsets and lengths in turn, in versions 0.0 and 0.1 of GNU's sparse format.
    sparse_numbers: Vec<u64>,
    /// In version 1.0 they come before the member's data.
    sparse_map_in_data: bool,
}

impl Extensions {
    pub(super) fn set_long_name(&mut self, mut name: Vec<u8>) {
        name.truncate(name.iter().position(|&byte| byte == 0).unwrap_or(name.len()));
        self.name = Some(name);
    }

    pub(super) fn set_pax_records(&mut self, mut records: &[u8]) -> Result<(), Error> {
        self.sparse_numbers.clear();
        while records.first().is_some_and(|&byte| byte != 0) {
            next_record(&mut records)
                .and_then(|(key, value)| self.set(key, value))
                .ok_or(error(ErrorKind::Corrupt("a PAX record is damaged")))?;
        }
        Ok(())
    }

    fn set(&mut self, key: &[u8], value: &[u8]) -> Option<()> {
        match key {
            _ if value.is_empty() => {}
            b"path" => self.name = Some(value.to_vec()),
            b"size" => self.size = Some(decimal(value)?),
            b"GNU.sparse.name" => self.sparse_name = Some(value.to_vec()),
            b"GNU.sparse.size" | b"GNU.sparse.realsize" => self.sparse_size = Some(decimal(value)?),
            b"GNU.sparse.major" => self.sparse_map_in_data = decimal(value)? > 0,
            b"GNU.sparse.map" | b"GNU.sparse.offset" | b"GNU.sparse.numbytes" => {
                for number in value.split(|&byte| byte == b',') {
                    self.sparse_numbers.push(decimal(number)?);
                }
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn take_name(&mut self) -> Option<Vec<u8>> {
        self.sparse_name.take().or(self.name.take())
    }

    /// Where the member's data belongs, if the member is sparse.
    pub(super) fn sparse_map(
        self,
        data: &mut Data<'_>,
        context: Context<'_>,
    ) -> Result<Option<Map>, Error> {
        let size = self.sparse_size;
        if self.sparse_map_in_data {
            return Map::of_data(size, data, context).map(Some);
        }
        let is_sparse = size.is_some() || !self.sparse_numbers.is_empty();
        Ok(is_sparse.then_some(Map { numbers: self.sparse_numbers, size }))
    }
}

/// Takes `LENGTH KEY=VALUE\n` from `records`. Only the length ends it: a value may hold newlines.
fn next_record<'a>(records: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let space = records.iter().position(|&byte| byte == b' ')?;
    let record = records.split_off(..usize::try_from(decimal(&records[..space])?).ok()?)?;
    let pair = record.get(space + 1..)?.strip_suffix(b"\n")?;
    let equals = pair.iter().position(|&byte| byte == b'=')?;
    Some((&pair[..equals], &pair[equals + 1..]))
}

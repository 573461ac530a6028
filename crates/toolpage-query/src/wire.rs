//! The two things that the binary files are made of: LEB128 numbers, and bytes with their length in front.

use crate::Stop;

/// Beyond any path that a file system takes, and any title that `build` keeps.
const LONGEST_LABEL: usize = 8 << 10;

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn number(&mut self, mut number: usize) -> &mut Self {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
        self
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.number(bytes.as_ref().len()).0.extend_from_slice(bytes.as_ref());
        self
    }
}

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// At most 28 bits, so that it is the same number in WebAssembly.
    pub fn number(&mut self) -> Result<usize, Stop> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let byte = *self.0.split_off_first().ok_or(Stop::Damaged)?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Stop::Damaged)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Stop> {
        let length = self.number()?;
        self.0.split_off(..length).ok_or(Stop::Damaged)
    }

    pub fn text(&mut self) -> Result<&'a str, Stop> {
        std::str::from_utf8(self.bytes()?).map_err(|_| Stop::Damaged)
    }

    /// A path, a title or a language.
    pub fn label(&mut self) -> Result<&'a str, Stop> {
        Some(self.text()?).filter(|label| label.len() <= LONGEST_LABEL).ok_or(Stop::Damaged)
    }

    /// Reads records until the bytes run out. One takes far more room in memory than here, so there is a `most`.
    pub fn all<T>(
        mut self,
        most: usize,
        mut read: impl FnMut(&mut Self) -> Result<T, Stop>,
    ) -> Result<Vec<T>, Stop> {
        let mut records = Vec::new();
        while !self.0.is_empty() {
            if records.len() == most {
                return Err(Stop::Damaged);
            }
            records.push(read(&mut self)?);
        }
        Ok(records)
    }
}

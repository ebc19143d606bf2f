//! A browser's `File` as a reader, one slice at a time.

use std::io::{self, Read, Seek, SeekFrom};

use js_sys::Uint8Array;
use web_sys::{File, FileReaderSync};

use crate::domain::Problem;
use crate::engine::table::{Input, seek_target};

pub(super) fn input(file: File) -> Input {
    Input::new(file.name(), file.size() as u64, move || Box::new(Slices { file: file.clone(), position: 0 }))
}

struct Slices {
    file: File,
    position: u64,
}

impl Read for Slices {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.position as f64;
        let slice = self.file.slice_with_f64_and_f64(start, start + buffer.len() as f64);
        let bytes = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice)).map_err(|_| {
            io::Error::other(Problem::new("The file cannot be read. It may be a folder, or have been moved or changed since it was opened. Open it again."))
        })?;
        let bytes = Uint8Array::new(&bytes);
        let count = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..count]);
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Slices {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = seek_target(to, self.position, self.file.size() as u64)?;
        Ok(self.position)
    }
}

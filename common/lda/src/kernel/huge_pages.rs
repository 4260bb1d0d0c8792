//! Memory for a large table that is read at random. In huge pages, far fewer of its reads miss the TLB.

use std::marker::PhantomData;

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

#[derive(Default)]
pub(super) struct HugePages<T> {
    map: Option<MmapMut>,
    values: PhantomData<T>,
}

impl<T: Pod> HugePages<T> {
    /// Aligned to a page. The values are zeros where the memory is new, and otherwise as they were left.
    pub fn of_length(&mut self, length: usize) -> &mut [T] {
        let bytes = length * size_of::<T>();
        self.map.take_if(|map| map.len() < bytes);
        let map = self.map.get_or_insert_with(|| {
            let map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE)).expect("out of memory");
            // Only advice: small pages give the same result.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            map
        });
        bytemuck::cast_slice_mut(&mut map[..bytes])
    }
}

use std::any::Any;

/// The buffers that one thread reuses for successive chunks. Each style chooses their type.
#[derive(Default)]
pub(crate) struct ScratchBuffers(Option<Box<dyn Any + Send>>);

impl ScratchBuffers {
    /// Returns the stored buffers, first replacing them with `T::default()` unless they are a `T`.
    pub fn get_or_default<T: Any + Default + Send>(&mut self) -> &mut T {
        self.0.take_if(|buffers| !buffers.is::<T>());
        let buffers = self.0.get_or_insert_with(|| Box::new(T::default()));
        buffers.downcast_mut().expect("buffers of any other type were dropped")
    }
}

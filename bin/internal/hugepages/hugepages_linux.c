#include <stddef.h>
#include <sys/mman.h>
#include <sys/types.h>

// Go's runtime has no setting for this, but in a program with cgo it maps its memory through the C library.
// It grows the heap in steps of 4 MiB, each at a fixed address within a range that it has reserved.
enum { heap_step = 4 << 20, heap_flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED };

void *__real_mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset);

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset) {
	void *mapped = __real_mmap(at, size, protection, flags, fd, offset);
	int is_heap = flags == heap_flags && (protection & PROT_WRITE) && size % heap_step == 0;
	if (is_heap && mapped != MAP_FAILED) {
		madvise(mapped, size, MADV_HUGEPAGE); // a kernel without huge pages refuses, which does no harm
	}
	return mapped;
}

package pyio

import (
	"io"
	"slices"
	"syscall"

	"github.com/numjit/numjit/internal/lang/value"
)

// A script's descriptors are not the system's. They number its three streams, and then the
// files that tempfile.mkstemp has opened, so no number reaches a file of the host.
const firstDescriptor = 3

// A descriptor is the device of a file that was opened by its number.
type descriptor struct {
	*Binary
	number int
}

func descriptorOf(r *value.Run, x any) descriptor {
	number, held := value.Int(x), stateOf(r).descriptors
	if 0 <= number && number < firstDescriptor {
		return descriptor{Standard(r, number).buffer, number}
	} else if number < 0 || number-firstDescriptor >= len(held) || held[number-firstDescriptor].closed {
		check(r, syscall.EBADF)
	}
	return descriptor{held[number-firstDescriptor], number}
}

func (d descriptor) Truncate(size int64) error {
	d.truncate(int(size))
	return nil
}

func (d descriptor) Close() error {
	d.close()
	return nil
}

func descriptorMembers() []*value.Builtin {
	return []*value.Builtin{
		value.Def("_open_descriptor(path)", func(r *value.Run, a []any) any {
			b, s := openBinary(r, fspath(r, a[0]), "r+b"), stateOf(r)
			b.unbuffered = true
			free := slices.IndexFunc(s.descriptors, func(held *Binary) bool { return held.closed })
			if free < 0 {
				free, s.descriptors = len(s.descriptors), append(s.descriptors, nil)
			}
			s.descriptors[free] = b
			return firstDescriptor + free
		}),
		value.Def("close(fd)", func(r *value.Run, a []any) any {
			descriptorOf(r, a[0]).close()
			return nil
		}),
		value.Def("read(fd, length, /)", func(r *value.Run, a []any) any {
			d := descriptorOf(r, a[0])
			length := int(value.Natural(value.Int(a[1])))
			if d.number < firstDescriptor && length > 0 { // a stream gives what it has
				d.Peek(1)
				length = min(length, len(d.ahead))
			}
			return value.Bytes(d.take(length))
		}),
		value.Def("write(fd, data, /)", func(r *value.Run, a []any) any {
			n, _ := io.WriteString(descriptorOf(r, a[0]), bytesOf(r, a[1])) // it raises
			return n
		}),
		value.Def("lseek(fd, position, whence, /)", func(r *value.Run, a []any) any {
			return descriptorOf(r, a[0]).seek(value.Int(a[1]), value.Int(a[2]))
		}),
	}
}

package zarr

import (
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// stringCodec stores strings of any length: their number, and then each one's length and its
// UTF-8. The numbers have four bytes.
const stringCodec = "vlen-utf8"

func (p *pipeline) holdsStrings() bool { return p.stored == dtype.String }

// readStrings is readElements for strings.
func (p *pipeline) readStrings(j *job, src source, r region) {
	data := p.unpack(j, src, nil)
	if data == nil {
		assign(j.env, r.data, p.fill)
		return
	}
	count := layout.Size(p.shape)
	if len(data) < 4+4*count || int(le.Uint32(data)) != count {
		corrupt("it does not hold %d strings", count)
	}
	j.env.Reserve(len(data) + count*p.stored.ItemSize())
	texts, data := make([]string, count), data[4:]
	for i := range texts {
		if len(data) < 4 || int(le.Uint32(data)) > len(data)-4 {
			corrupt("it is cut short")
		}
		end := 4 + int(le.Uint32(data))
		texts[i], data = string(data[4:end]), data[end:]
		if !utf8.ValidString(texts[i]) {
			corrupt("string %d is not UTF-8", i)
		}
	}
	if len(data) > 0 {
		corrupt("bytes follow its last string")
	}
	assign(j.env, r.data, r.within(core.WrapStrings(texts).View(p.stored, 0, p.shape, nil)))
}

// stringBytes is elements for strings.
func (p *pipeline) stringBytes(j *job, old source, r region) []byte {
	chunk := core.Zeros(j.env, p.stored, p.shape, nil)
	if !r.covers(p.shape) {
		mark := len(j.held)
		p.readStrings(j, old, whole(chunk))
		j.release(mark)
	}
	assign(j.env, r.within(chunk), r.data)
	size, empty, fill := 4, true, p.fill.Texts()[0]
	for _, s := range chunk.Texts() {
		size, empty = size+4+len(s), empty && s == fill
	}
	if empty && j.skipEmpty {
		return nil
	} else if size > maxChunkBytes {
		fault.Raise(fault.Memory, "the strings of a chunk are larger than the limit of 2 GiB")
	}
	data := le.AppendUint32(j.take(size)[:0], uint32(chunk.Size()))
	for _, s := range chunk.Texts() {
		if !utf8.ValidString(s) {
			fault.Raise(fault.Encode, "the string %.40q is not UTF-8", s)
		}
		data = append(le.AppendUint32(data, uint32(len(s))), s...)
	}
	return data
}

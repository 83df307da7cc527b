package parquet

import (
	"runtime"
	"unsafe"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/format/columnar"
)

var protocol = new(thrift.CompactProtocol)

// decode reads a structure from the start of data, and returns the rest.
func decode(env *core.Env, data []byte, into any) (rest []byte) {
	r := &boundedReader{thriftReader: protocol.NewReaderFromBytes(data), env: env, size: len(data)}
	columnar.Check(thrift.NewDecoder(r).Decode(into))
	return data[r.BytesRead():]
}

// A boundedReader keeps the decoder from allocating what a list only claims to hold, and from
// nesting until the stack runs out.
type boundedReader struct {
	thriftReader
	env         *core.Env
	size, steps int
}

type thriftReader = thrift.Reader

func (r *boundedReader) step() {
	const maxFrames = 2000
	var frame [1]uintptr
	if r.steps++; r.steps%maxFrames == 0 && runtime.Callers(maxFrames, frame[:]) > 0 {
		panic("the metadata is nested too deeply")
	}
}

func (r *boundedReader) admit(n int32, element thrift.Type) {
	if r.step(); int(n) > r.size-r.BytesRead() {
		panic("a list in the metadata claims more than it holds")
	}
	if element == thrift.STRUCT {
		r.env.Reserve(int(n) * int(unsafe.Sizeof(format.ColumnChunk{}))) // the largest
	}
}

func (r *boundedReader) ReadField() (thrift.Field, error) {
	r.step()
	return r.thriftReader.ReadField()
}

func (r *boundedReader) ReadList() (thrift.List, error) {
	list, err := r.thriftReader.ReadList()
	r.admit(list.Size, list.Type)
	return list, err
}

func (r *boundedReader) ReadSet() (thrift.Set, error) {
	list, err := r.ReadList()
	return thrift.Set(list), err
}

func (r *boundedReader) ReadMap() (thrift.Map, error) {
	m, err := r.thriftReader.ReadMap()
	r.admit(m.Size, m.Value)
	return m, err
}

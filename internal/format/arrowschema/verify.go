package arrowschema

import (
	"bytes"
	"encoding/binary"
	"iter"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/numjit/numjit/internal/format/columnar"
)

// The library allocates what a message's counts claim, and follows its fields to any depth. Go
// cannot recover from running out of either, so these functions walk the metadata first. They
// panic, for columnar.Malformed, on what is out of bounds or out of proportion.

const maxDepth = 64

// The slots of the tables in Arrow's Schema.fbs, Message.fbs and File.fbs.
const (
	footerSchema, footerDictionaries, footerBatches, footerMetadata = 1, 2, 3, 4
	messageKind, messageHeader, messageBody, messageMetadata        = 1, 2, 3, 4
	schemaFields, schemaMetadata                                    = 1, 2
	fieldName, fieldKind, fieldType, fieldChildren, fieldMetadata   = 0, 2, 3, 5, 6
	timestampZone, dictionaryBatch, batchVariadicCounts             = 1, 1, 4

	kindTimestamp = 10
)

// A table is one of a flatbuffer, with the work that reading all of them may still take. Parts
// may be shared, so the size of the buffer does not bound that.
type table struct {
	flatbuffers.Table
	budget *int
}

func root(data []byte) table {
	return table{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}, new(8 * len(data))}
}

func (t table) spend(n int) {
	if *t.budget -= n; n < 0 || *t.budget < 0 {
		panic("the metadata claims more than it holds")
	}
}

// field returns the distance to a slot's value, or 0 if it has none.
func (t table) field(slot int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(flatbuffers.VOffsetT(4 + 2*slot)))
}

func (t table) at(position flatbuffers.UOffsetT) table {
	t.Pos = t.Indirect(position)
	return t
}

func (t table) child(slot int) table {
	if t.field(slot) == 0 {
		panic("a part of the metadata is missing")
	}
	return t.at(t.Pos + t.field(slot))
}

func (t table) kind(slot int) byte { return t.GetByteSlot(flatbuffers.VOffsetT(4+2*slot), 0) }

// length returns that of a vector or a string, whose items have the given size.
func (t table) length(slot, size int) (n int) {
	if t.field(slot) != 0 {
		n = t.VectorLen(t.field(slot))
	}
	t.spend(n * size)
	return n
}

// items yields the positions of the items of a vector.
func (t table) items(slot, size int) iter.Seq[flatbuffers.UOffsetT] {
	return func(yield func(flatbuffers.UOffsetT) bool) {
		for i := range t.length(slot, max(size, 16)) {
			if !yield(t.Vector(t.field(slot)) + flatbuffers.UOffsetT(i*size)) {
				return
			}
		}
	}
}

func (t table) verifyMetadata(slot int) {
	for position := range t.items(slot, 4) {
		t.at(position).length(0, 1)
		t.at(position).length(1, 1)
	}
}

func (t table) verifyFields(slot, depth int) {
	if depth > maxDepth {
		panic("the types are nested too deeply")
	}
	for position := range t.items(slot, 4) {
		f := t.at(position)
		f.length(fieldName, 1)
		f.verifyMetadata(fieldMetadata)
		if f.kind(fieldKind) == kindTimestamp {
			f.child(fieldType).length(timestampZone, 1)
		}
		f.verifyFields(fieldChildren, depth+1)
	}
}

func (t table) verifySchema() {
	t.verifyFields(schemaFields, 0)
	t.verifyMetadata(schemaMetadata)
}

func (t table) verifyBatch() {
	for position := range t.items(batchVariadicCounts, 8) {
		t.spend(int(t.GetInt64(position)))
	}
}

// VerifyMessage checks the metadata of a message, and returns the length of its body.
func VerifyMessage(metadata []byte) (body int) {
	t := root(metadata)
	t.verifyMetadata(messageMetadata)
	switch header := t.child(messageHeader); ipc.MessageType(t.kind(messageKind)) {
	case ipc.MessageSchema:
		header.verifySchema()
	case ipc.MessageDictionaryBatch:
		header.child(dictionaryBatch).verifyBatch()
	case ipc.MessageRecordBatch:
		header.verifyBatch()
	default:
		panic("a message is of an unknown kind")
	}
	return int(t.GetInt64Slot(4+2*messageBody, 0))
}

// A Block is where a message lies in a file: its framed metadata, and then its body.
type Block struct{ Offset, Metadata, Body int }

// VerifyFooter checks the footer of a file, and returns the blocks of its dictionaries and its batches.
func VerifyFooter(footer []byte) (dictionaries, batches []Block) {
	t := root(footer)
	t.child(footerSchema).verifySchema()
	t.verifyMetadata(footerMetadata)
	blocks := func(slot int) (found []Block) {
		for p := range t.items(slot, 24) {
			found = append(found, Block{int(t.GetInt64(p)), int(t.GetInt32(p + 8)), int(t.GetInt64(p + 16))})
		}
		return found
	}
	return blocks(footerDictionaries), blocks(footerBatches)
}

// Frame reads the start of a message, and returns where its metadata starts and how long that is.
// Since Arrow 0.15 a marker comes first.
func Frame(start []byte) (offset, length int) {
	if int32(binary.LittleEndian.Uint32(start)) == -1 {
		offset = 4
	}
	return offset + 4, int(int32(binary.LittleEndian.Uint32(start[offset:])))
}

// Decode returns the schema in a message.
func Decode(message []byte) *arrow.Schema {
	offset, length := Frame(message)
	if ipc.MessageType(root(message[offset:]).kind(messageKind)) != ipc.MessageSchema || VerifyMessage(message[offset:len(message):len(message)][:length]) != 0 {
		panic("a message is no schema")
	}
	r, err := ipc.NewReader(bytes.NewReader(message))
	columnar.Check(err)
	defer r.Release()
	return r.Schema()
}

// Encode returns a stream that holds a schema and nothing else.
func Encode(schema *arrow.Schema) ([]byte, error) {
	var stream bytes.Buffer
	err := ipc.NewWriter(&stream, ipc.WithSchema(schema)).Close()
	return stream.Bytes(), err
}

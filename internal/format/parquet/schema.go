package parquet

import (
	"encoding/base64"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/format/arrowschema"
	"github.com/numjit/numjit/internal/format/columnar"
)

// arrowKey names the metadata in which Arrow's writers keep what Parquet has no type for:
// durations, and the shapes of tensors.
const arrowKey = "ARROW:schema"

// A column is a leaf of the schema.
type column struct {
	format.SchemaElement
	name                         string
	maxDefinition, maxRepetition int
	listDefinition               int // the level from which its list has an element
	original                     arrow.Field
}

// size returns the bytes of a stored value, or 0 if they vary.
func (c *column) size() int {
	if c.Type.V != format.FixedLenByteArray {
		return [...]int{format.Boolean: 1, format.Int32: 4, format.Int64: 8, format.Int96: 12, format.Float: 4, format.Double: 8, format.ByteArray: 0}[c.Type.V]
	}
	if c.TypeLength.V <= 0 {
		panic("a type of fixed length has none")
	}
	return int(c.TypeLength.V)
}

// A schemaWalk lists the leaves of a schema, whose nodes come in depth-first order.
type schemaWalk struct {
	nodes   []format.SchemaElement
	columns []column
}

func columnsOf(meta *format.FileMetaData) []column {
	var fields []arrow.Field
	if i := slices.IndexFunc(meta.KeyValueMetadata, func(kv format.KeyValue) bool { return kv.Key == arrowKey }); i >= 0 {
		message, err := base64.StdEncoding.DecodeString(meta.KeyValueMetadata[i].Value)
		columnar.Check(err)
		fields = arrowschema.Decode(message).Fields()
	}
	w := schemaWalk{nodes: meta.Schema[1:]}
	w.children(column{SchemaElement: meta.Schema[0]}, fields, 0, 0)
	return w.columns
}

// children visits those of a group. The next levels, so many as are unnamed, only make up a list.
func (w *schemaWalk) children(group column, originals []arrow.Field, unnamed, depth int) {
	const maxDepth = 64
	if depth > maxDepth {
		panic("the schema is nested too deeply")
	}
	if _, isList := logicalType(&group.SchemaElement).(*format.ListType); isList {
		unnamed = 2
	} else if group.NumChildren.V != 1 {
		unnamed = 0
	}
	for i := range int(group.NumChildren.V) {
		c := group
		c.SchemaElement, w.nodes = w.nodes[0], w.nodes[1:]
		if unnamed == 0 {
			if c.original = (arrow.Field{}); i < len(originals) && originals[i].Name == c.Name {
				c.original = originals[i]
			}
			if c.name = c.Name; depth > 0 {
				c.name = group.name + "." + c.Name
			}
		}
		if c.RepetitionType.V != format.Required {
			c.maxDefinition++
		}
		if c.RepetitionType.V == format.Repeated {
			c.maxRepetition, c.listDefinition = c.maxRepetition+1, c.maxDefinition
		}
		var inner []arrow.Field
		if record, ok := elementsOf(c.original.Type).(*arrow.StructType); ok {
			inner = record.Fields()
		}
		if c.NumChildren.V == 0 && c.Type.Valid {
			w.columns = append(w.columns, c)
		} else {
			w.children(c, inner, max(unnamed-1, 0), depth+1)
		}
	}
}

// elementsOf returns the type of what lies inside any lists, tensors and dictionaries. It may be nil.
func elementsOf(t arrow.DataType) arrow.DataType {
	switch t := t.(type) {
	case arrow.ExtensionType:
		return elementsOf(t.StorageType())
	case arrow.ListLikeType:
		return elementsOf(t.Elem())
	case *arrow.DictionaryType:
		return elementsOf(t.ValueType)
	}
	return t
}

var timeUnits = map[dtype.Unit]format.TimeUnit{
	dtype.Millisecond: {Value: new(format.MilliSeconds)},
	dtype.Microsecond: {Value: new(format.MicroSeconds)},
	dtype.Nanosecond:  {Value: new(format.NanoSeconds)},
}

func unitOf(u format.TimeUnit) dtype.Unit {
	for unit, known := range timeUnits {
		if u.Value != nil && known.Value.FieldID() == u.Value.FieldID() {
			return unit
		}
	}
	panic("a time has no unit")
}

// logicalType returns that of a node, which old writers give as a converted type. It may be nil.
func logicalType(e *format.SchemaElement) format.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	switch converted := e.ConvertedType.V; converted {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return new(format.StringType)
	case deprecated.List:
		return new(format.ListType)
	case deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale.V}
	case deprecated.Date:
		return new(format.DateType)
	case deprecated.TimeMillis, deprecated.TimeMicros:
		return &format.TimeType{Unit: timeUnits[dtype.Millisecond+dtype.Unit(converted-deprecated.TimeMillis)]}
	case deprecated.TimestampMillis, deprecated.TimestampMicros:
		return &format.TimestampType{Unit: timeUnits[dtype.Millisecond+dtype.Unit(converted-deprecated.TimestampMillis)]}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{BitWidth: 8 << (converted - deprecated.Uint8)}
	case deprecated.Int8, deprecated.Int16, deprecated.Int32, deprecated.Int64:
		return &format.IntType{BitWidth: 8 << (converted - deprecated.Int8), IsSigned: true}
	}
	return nil
}

// leafFor returns the node for optional elements of a dtype that columnar.Stored gives.
func leafFor(name string, dt dtype.DType) format.SchemaElement {
	e := format.SchemaElement{Name: name, RepetitionType: thrift.New(format.Optional)}
	physical := format.Int64
	switch unit, _ := dt.Unit(); {
	case dt == dtype.Bool:
		physical = format.Boolean
	case dt == dtype.Float32:
		physical = format.Float
	case dt == dtype.Float64:
		physical = format.Double
	case dt == dtype.Float16, dt.Kind() == dtype.KindVoid:
		if physical, e.TypeLength = format.FixedLenByteArray, thrift.New(int32(dt.ItemSize())); dt == dtype.Float16 {
			e.LogicalType.Value = new(format.Float16Type)
		}
	case columnar.IsText(dt):
		if physical = format.ByteArray; dt.Kind() != dtype.KindBytes {
			e.LogicalType.Value, e.ConvertedType = new(format.StringType), thrift.New(deprecated.UTF8)
		}
	case dt.IsInteger():
		if dt.ItemSize() < 8 {
			physical = format.Int32
		}
		e.LogicalType.Value = &format.IntType{BitWidth: int8(8 * dt.ItemSize()), IsSigned: dt.Kind() == dtype.KindInt}
	case dt.Kind() == dtype.KindTimedelta:
	case unit == dtype.Day:
		physical, e.LogicalType.Value, e.ConvertedType = format.Int32, new(format.DateType), thrift.New(deprecated.Date)
	default:
		e.LogicalType.Value = &format.TimestampType{Unit: timeUnits[unit]}
	}
	e.Type = thrift.New(physical)
	return e
}

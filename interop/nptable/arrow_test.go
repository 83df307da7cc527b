package nptable_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/interop/nparrow"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

func Example() {
	batch, _ := nparrow.ToRecordBatch([]nptable.Column{
		{Name: "city", Values: np.FromSlice([]string{"Oslo", "Lima"})},
		{Name: "rain", Values: np.FromSlice([]int{763, 0}), Null: np.FromSlice([]bool{false, true})},
	})
	defer batch.Release()
	columns, _ := nparrow.FromRecordBatch(batch, nptable.WithColumns("rain"))
	fmt.Println(batch.Column(1), columns[0].Values, np.NanMean(columns[0].Values))
	// Output: [763 (null)] [763.  nan] 763.0
}

func fromJSON(allocator memory.Allocator, t arrow.DataType, text string) arrow.Array {
	a, _, err := array.FromJSON(allocator, t, strings.NewReader(text))
	return fault.Must(a, err)
}

func TestSharedMemoryIsHeldUntilCollected(t *testing.T) {
	allocator := memory.NewCheckedAllocator(memory.NewGoAllocator())
	a := fromJSON(allocator, arrow.PrimitiveTypes.Float64, "[1, 2, 3]")
	view := fault.Must(nparrow.FromArray(a)).Index(np.From(1))
	if npcall.Header(view).Data() != unsafe.Pointer(&a.(*array.Float64).Float64Values()[1]) || np.Try(func() { view.Set(0, 0) }) == nil {
		t.Error("the array is no read-only view of Arrow's")
	}
	a.Release()
	collect := func() {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	if collect(); allocator.CurrentAlloc() == 0 || np.Item[float64](view.Sum()) != 5 {
		t.Error("the memory was released under a view")
	}
	for turns := 0; allocator.CurrentAlloc() > 0; turns++ {
		if collect(); turns > 2000 {
			t.Fatal("the memory is never released")
		}
	}
}

func TestArrowSharesOurMemory(t *testing.T) {
	scope := np.NewScope()
	x := np.Arange(0, 24, 1, np.WithScope(scope)).Reshape(4, 2, 3)
	tensors := fault.Must(nparrow.ToArray(x))
	scope.Release()
	back := fault.Must(nparrow.FromArray(array.NewSlice(tensors, 1, 3)))
	if npcall.Header(back).Data() != npcall.Header(x.Index(1)).Data() || !np.ArrayEqual(back, np.Arange(6, 18, 1).Reshape(2, 2, 3)) {
		t.Errorf("got %v", back)
	}
	for _, x := range []*np.Array{x.T(), x.AsType(dtype.BFloat16), x.AsType(dtype.MustParse(">i2")), x.View(dtype.MustParse("M8[3h]"))} {
		if back := fault.Must(nparrow.FromArray(fault.Must(nparrow.ToArray(x)))); !np.ArrayEqual(back, x) {
			t.Errorf("%#v comes back as %#v", x, back)
		}
	}
}

func TestSlicesOfEveryKind(t *testing.T) {
	columns := load(t, "kinds.arrows", nptable.WithMasks())
	sliced := fault.Must(nparrow.FromRecordBatch(fault.Must(nparrow.ToRecordBatch(columns)).NewSlice(1, 4), nptable.WithMasks()))
	for i, c := range columns {
		if want := c.Values.Index(np.From(1)); sliced[i].Values.String() != want.String() || c.Null != nil && !np.ArrayEqual(sliced[i].Null, c.Null.Index(np.From(1))) {
			t.Errorf("%s is %v, want %v", c.Name, sliced[i].Values, want)
		}
	}
}

func TestNullsAreNeverSilent(t *testing.T) {
	words := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Uint8, ValueType: arrow.BinaryTypes.String}
	for want, a := range map[string]arrow.Array{
		"['' 'b'] [ True False]":              fromJSON(memory.DefaultAllocator, words, `["a", null, "b"]`),
		"[ 0 9007199254740993] [ True False]": fromJSON(memory.DefaultAllocator, arrow.PrimitiveTypes.Int64, "[1, null, 9007199254740993]"),
	} {
		a = array.NewSlice(a, 1, 3)
		if got, err := nparrow.FromArray(a); err == nil {
			t.Errorf("%v gives %v", a, got)
		}
		if values, null, err := nparrow.FromArrayMasked(a); strings.Join(strings.Fields(fmt.Sprint(values, null)), " ") != want {
			t.Errorf("%v gives %v %v %v", a, values, null, err)
		}
	}
}

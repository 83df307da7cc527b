package nparrow_test

import (
	"fmt"
	"log"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/numjit/numjit/interop/nparrow"
	"github.com/numjit/numjit/np"
)

func Example() {
	builder := array.NewInt64Builder(memory.DefaultAllocator)
	builder.AppendValues([]int64{4, 0, 9}, []bool{true, false, true})
	counts := builder.NewArray()
	defer counts.Release()

	x, err := nparrow.FromArray(counts) // the null becomes NaN
	if err != nil {
		log.Fatal(err)
	}
	roots, err := nparrow.ToArrayMasked(np.Sqrt(x), np.IsNaN(x))
	if err != nil {
		log.Fatal(err)
	}
	defer roots.Release()
	fmt.Println(x, roots)
	// Output: [ 4. nan  9.] [2 (null) 3]
}

package npparquet_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/numjit/numjit/interop/npparquet"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

func Example() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "cities.parquet")
	err = npparquet.Save(path, []nptable.Column{
		{Name: "city", Values: np.NewArray([]string{"Oslo", "Lima"})},
		{Name: "place", Values: np.NewArray([][]float64{{59.9, 10.7}, {-12, -77}})},
	})
	if err != nil {
		log.Fatal(err)
	}

	columns, err := npparquet.Load(path, nptable.WithColumns("place")) // reads no other
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(columns[0].Values.Index(np.Whole, 0))
	// Output: [ 59.9 -12. ]
}

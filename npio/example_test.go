package npio_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func ExampleRead() {
	var file bytes.Buffer
	if err := npio.Write(&file, np.Arange(3)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(npio.Read(&file))
	// Output: [0 1 2] <nil>
}

func ExampleArchive() {
	var file bytes.Buffer
	if err := npio.WriteNPZ(&file, map[string]*np.Array{"w": np.Eye(2), "b": np.Arange(2)}, npio.WithCompressed()); err != nil {
		log.Fatal(err)
	}
	archive, err := npio.ReadNPZ(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(archive.Names())
	fmt.Println(archive.Load("b"))
	// Output:
	// [b w]
	// [0 1] <nil>
}

func ExampleReadTxt() {
	fmt.Println(npio.ReadTxt(strings.NewReader("# x,y\n1,2\n3,4\n"), npio.WithDelimiter(","), npio.WithUseCols(1)))
	// Output: [2. 4.] <nil>
}

func ExampleReadCSV() {
	const file = "item;price\ntea;1.250\n"
	_, err := npio.ReadCSV(strings.NewReader(file))
	if e, ok := errors.AsType[*npio.TextError](err); ok {
		fmt.Println(e)
	}
	fmt.Println(npio.ReadCSV(strings.NewReader(file), npio.WithDecimal(",")))
	// Output:
	// line 2, column 2: "1.250" may have decimals or thousands; set the option decimal to "." or ","
	// [('tea', 1250)] <nil>
}

func ExampleMapNPY() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	m, err := npio.MapNPY(filepath.Join(dir, "a.npy"), np.WithMode("w+"), np.WithShape(1000), np.WithDType(dtype.Float32))
	if err != nil {
		log.Fatal(err)
	}
	a := m.Array()
	a.Set(3, np.To(10))
	fmt.Println(a.Lazy().Mul(a).Sum().Eval())
	if err := errors.Join(m.Close(), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(np.Try(func() { a.Sum() }))
	// Output:
	// 90.0
	// a mapped array was used after its file was closed or truncated
}

// Search lists the nearest neighbours of an entry among float16 embeddings, by cosine similarity.
//
//	go run ./examples/search examples/search/embeddings.npz nanargmax
//
// The archive holds "names", and "vectors" with a row for each. In the sample, the names are
// NumPy's functions and the vectors are hashed counts of their trigrams.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// topK returns the rows of the k vectors that are most like query, best first, and their scores.
func topK(vectors, query *np.Array, k int) (rows, scores *np.Array) {
	// The vectors are widened as they are read, so no float32 copy of them is ever made.
	v, q := vectors.Lazy().AsType(dtype.Float32), query.AsType(dtype.Float32)
	lengths := np.Sqrt(np.Square(v).Sum(np.Axis(1)).Mul(q.Dot(q)))
	cosines := v.Mul(q).Sum(np.Axis(1)).Div(lengths).Eval()

	k = min(k, cosines.Len())
	rows = np.ArgPartition(cosines.Neg(), k-1).Index(np.To(k))
	rows = rows.Index(cosines.Index(rows).Neg().ArgSort())
	return rows, cosines.Index(rows)
}

func run(out io.Writer, path, name string, k int) (err error) {
	defer np.Catch(&err)
	archive, err := npio.OpenNPZ(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	names, err := archive.Load("names")
	if err != nil {
		return err
	}
	vectors, err := archive.Load("vectors")
	if err != nil {
		return err
	}
	matches := np.FlatNonzero(names.Equal(name))
	if matches.Len() == 0 {
		return fmt.Errorf("%s has no entry named %q", path, name)
	}
	rows, scores := topK(vectors, vectors.Index(np.Item[int](matches, 0)), k)
	for i, neighbour := range np.Values[string](names.Index(rows)) {
		fmt.Fprintf(out, "%.3f %s\n", np.Item[float32](scores, i), neighbour)
	}
	return nil
}

func main() {
	k := flag.Int("k", 5, "how many neighbours to list")
	flag.Parse()
	if flag.NArg() != 2 || *k < 1 {
		log.Fatal("usage: search [-k N] EMBEDDINGS.npz NAME")
	}
	if err := run(os.Stdout, flag.Arg(0), flag.Arg(1), *k); err != nil {
		log.Fatal(err)
	}
}

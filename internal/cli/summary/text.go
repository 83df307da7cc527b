package summary

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/np"
)

const indent = "  "

// String lays out an entry that has no Error.
func (e Entry) String() string {
	var b strings.Builder
	name := datafile.Printable(e.File)
	if len(e.Metadata) > 0 {
		fmt.Fprintf(&b, "%s metadata\n", name)
		for _, key := range slices.Sorted(maps.Keys(e.Metadata)) {
			fmt.Fprintf(&b, "%s%s: %.200s\n", indent, datafile.Printable(key), datafile.Printable(e.Metadata[key]))
		}
	}
	if e.Key != nil {
		name += ":" + datafile.Printable(*e.Key)
	}
	if e.OtherFile {
		return fmt.Sprintf("%s\n%sa file of %s, not an array\n", name, indent, progress.Bytes(int64(e.Bytes)))
	}
	fmt.Fprintf(&b, "%s\n%sshape %s  dtype %s  size %d (%s)", name, indent,
		layout.Format(e.Shape), e.typeName(), e.Size, progress.Bytes(int64(e.Bytes)))
	if e.Fortran {
		b.WriteString("  Fortran order")
	}
	if len(e.Chunks) > 0 {
		b.WriteString("  chunks " + layout.Format(e.Chunks))
	}
	if len(e.Shards) > 0 {
		b.WriteString("  shards " + layout.Format(e.Shards))
	}
	b.WriteString("\n")
	e.writeContents(&b, indent)
	return b.String()
}

func (a *Array) typeName() string {
	if a.dtype.IsRecord() {
		return "record"
	}
	return a.dtype.String()
}

func (a *Array) writeContents(b *strings.Builder, margin string) {
	if a.Values != nil && a.Size > 0 {
		fmt.Fprintf(b, "%s%s\n", margin, a.statistics())
		if a.Histogram != nil && len(a.Histogram.Counts) > 1 {
			fmt.Fprintf(b, "%s%v %s %v\n", margin, a.Min, sparkline(a.Histogram.Counts), a.Max)
		}
	}
	for _, field := range a.Fields {
		fmt.Fprintf(b, "%s%s: %s", margin, datafile.Printable(field.Name), field.typeName())
		if inner := field.Shape[len(a.Shape):]; len(inner) > 0 {
			b.WriteString(" " + layout.Format(inner))
		}
		b.WriteString("\n")
		field.writeContents(b, margin+indent)
	}
}

func (a *Array) statistics() string {
	var parts []string
	if a.dtype.Kind() == dtype.KindComplex {
		parts = append(parts, "magnitude:")
	}
	if a.Min != nil {
		parts = append(parts, fmt.Sprintf("min %v  max %v", a.Min, a.Max))
	}
	if a.Mean != nil {
		parts = append(parts, fmt.Sprintf("mean %.6g  std %.6g", *a.Mean, *a.Std))
	}
	if a.dtype.IsTime() {
		parts = append(parts, fmt.Sprint("NaT ", a.NaN))
	} else if a.dtype.IsInexact() {
		parts = append(parts, fmt.Sprintf("NaN %d  inf %d", a.NaN, a.Inf))
	}
	return strings.Join(parts, "  ")
}

func (e *Extreme) String() string {
	if e.value.DType().IsInexact() {
		return fmt.Sprintf("%.6g", np.Item[float64](e.value))
	}
	return e.value.String()
}

// sparkline leaves only an empty bin blank, so that an outlier shows.
func sparkline(counts []int) string {
	levels, most := []rune(" ▁▂▃▄▅▆▇█"), slices.Max(counts)
	line := make([]rune, len(counts))
	for i, n := range counts {
		line[i] = levels[arith.CeilDiv(n*(len(levels)-1), most)]
	}
	return string(line)
}

package npio_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func safetensorsFile(header, data string) string {
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + data
}

func readSafetensors(header, data string) (*npio.Archive, error) {
	file := safetensorsFile(header, data)
	return npio.ReadSafetensors(strings.NewReader(file), int64(len(file)))
}

func TestNarrowFloatsLoadAsFloat32(t *testing.T) {
	nan, inf := math.Float32frombits(0x7fc00000), float32(math.Inf(1))
	for _, c := range []struct {
		element, data string
		want          []float32
	}{
		{"BF16", "\x80\x3f\x20\xc0", []float32{1, -2.5}},
		{"F8_E4M3", "\x38\x40\xb8\x01\x7e\x7f\xff", []float32{1, 2, -1, 0x1p-9, 448, nan, nan}},
		{"F8_E5M2", "\x3c\x01\x7b\x7c\xfc\x7d", []float32{1, 0x1p-16, 57344, inf, -inf, nan}},
		{"F8_E4M3FNUZ", "\x40\x7f\x80\x81", []float32{1, 240, nan, -0x1p-10}},
		{"F8_E5M2FNUZ", "\x40\x7f\x80\x81", []float32{1, 57344, nan, -0x1p-17}},
		{"F8_E8M0", "\x7f\x80\x00\xfe\xff", []float32{1, 2, 0x1p-127, 0x1p127, nan}},
		{"F4", "\x21\x43\xf7", []float32{0.5, 1, 1.5, 2, 6, -6}},
	} {
		for _, copies := range []int{0, 1, 100_000} {
			header := fmt.Sprintf(`{"x":{"dtype":%q,"shape":[%d,%d],"data_offsets":[0,%d]}}`, c.element, copies, len(c.want), copies*len(c.data))
			archive := must(readSafetensors(header, strings.Repeat(c.data, copies)))
			got := must(archive.Load("x"))
			checkSame(t, np.Where(np.IsNaN(got), nan, got), np.BroadcastTo(c.want, []int{copies, len(c.want)}))
		}
	}
}

func TestSafetensorsRefusesWhatTheFormatForbids(t *testing.T) {
	const x = `"x":{"dtype":"U8","shape":[2],"data_offsets":[0,2]}`
	for header, cause := range map[string]string{
		`{` + x + `,"y":{"dtype":"U8","shape":[1],"data_offsets":[1,2]}}`:          `"y" overlaps "x"`,
		`{"x":{"dtype":"U8","shape":[1],"data_offsets":[1,2]}}`:                    "hole",
		`{"x":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}}`:                    "trailing",
		`{"x":{"dtype":"U8","shape":[3],"data_offsets":[0,3]}}`:                    "truncated",
		`{"x":{"dtype":"U16","data_offsets":[0,2]}}`:                               `"shape"`,
		`{"x":{"dtype":"U16","shape":null,"data_offsets":[0,2]}}`:                  `"shape"`,
		`{"x":{"dtype":"U8","Shape":[2],"data_offsets":[0,2]}}`:                    `"shape"`,
		`{"x":{"dtype":"U8","shape":[-1,-2],"data_offsets":[0,2]}}`:                `"shape"`,
		`{"x":{"DTYPE":"U8","shape":[2],"data_offsets":[0,2]}}`:                    `"dtype"`,
		`{"x":{"dtype":"U8","shape":[2],"data_offsets":[0,2,4]}}`:                  `"data_offsets"`,
		`{"x":{"dtype":"U8","shape":[2],"data_offsets":[null,2]}}`:                 `"data_offsets"`,
		`{"x":{"dtype":"U8","shape":[2],"shape":[2],"data_offsets":[0,2]}}`:        "twice",
		`{"x":{"dtype":"F4","shape":[3],"data_offsets":[0,2]}}`:                    "do not span",
		`{"x":{"dtype":"U16","shape":[4611686018427387905],"data_offsets":[0,2]}}`: "do not span",
		`{` + x + `,"__metadata__":{"n":null}}`:                                    "not text",
		`{` + x + `,"__Metadata__":{"n":"1"}}`:                                     `"dtype"`,
		`{` + x + ",\"__metadata__\":{\"n\":\"\xff\"}}":                            "UTF-8",
		`{` + x + `}x`: "invalid character",
		`null`:         "not a JSON object",
	} {
		if _, err := readSafetensors(header, "ab"); !errors.Is(err, npio.ErrFormat) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", header, err, cause)
		}
	}
}

func TestAnUnknownElementTypeLeavesTheOtherTensors(t *testing.T) {
	archive := must(readSafetensors(`{"__metadata__":null,"x":{"dtype":"U8","shape":[],"data_offsets":[0,1],"more":1},`+
		`"X":{"dtype":"F3","shape":[8],"data_offsets":[1,4]}} `, "abcd"))
	checkSame(t, must(archive.Load("x")), np.Scalar(uint8('a')))
	if _, err := archive.Load("X"); err == nil || !strings.Contains(err.Error(), `"F3"`) {
		t.Errorf("got %v", err)
	}
}

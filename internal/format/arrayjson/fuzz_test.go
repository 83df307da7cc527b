package arrayjson_test

import (
	"bytes"
	"context"
	"testing"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/arrayjson"
)

func FuzzDecode(f *testing.F) {
	f.Add(`[[1, 2.5], [null, "NaN"]]`)
	f.Add(`{"dtype":"complex64","shape":[1,0],"data":[[]]}`)
	f.Add(`{"dtype":[["t","M8[s]"],["v","S2",[1]]],"shape":[1],"data":[{"t":"2024-01-01","v":["YQ=="]}]}`)
	f.Add(`{"dtype":[["0","0S1",[0]]],"data":[]}`)
	f.Add(`{"dtype":[["v","2i4",[1]]],"data":[{"v":[[1,2]]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		once, err := rewrite([]byte(text))
		if err != nil || len(once) > 1<<16 {
			return
		}
		if twice, err := rewrite(once); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("wrote %s and then %s, %v", once, twice, err)
		}
	})
}

func rewrite(text []byte) (written []byte, err error) {
	defer fault.Catch(&err)
	env := core.StartRun(context.Background(), 4<<20)
	return arrayjson.Encode(env, arrayjson.Decode(env, text)), nil
}

// Package pyhash is the module hashlib.
package pyhash

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"maps"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

var algorithms = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
	"sha3_224": func() hash.Hash { return sha3.New224() }, "sha3_256": func() hash.Hash { return sha3.New256() },
	"sha3_384": func() hash.Hash { return sha3.New384() }, "sha3_512": func() hash.Hash { return sha3.New512() },
}

// A digest is a hash of the bytes so far.
type digest struct {
	hash.Hash
	name string
}

var digestType = &value.Type{Name: "HASH", Module: "hashlib"}

// Type implements value.Object.
func (*digest) Type() *value.Type { return digestType }

func init() {
	digestType.Extend(func() value.Members {
		return bind.With(value.Members{
			"name":        bind.Getter(func(d *digest) string { return d.name }),
			"digest_size": bind.Getter((*digest).Size),
			"block_size":  bind.Getter((*digest).BlockSize),
		},
			bind.Procedure("update(data, /)", func(r *value.Run, d *digest, a []any) { d.update(r, a[0]) }),
			bind.Method("digest()", func(_ *value.Run, d *digest, _ []any) any { return value.Bytes(d.Sum(nil)) }),
			bind.Method("hexdigest()", func(_ *value.Run, d *digest, _ []any) any { return hex.EncodeToString(d.Sum(nil)) }),
			bind.Method("copy()", func(_ *value.Run, d *digest, _ []any) any {
				return &digest{fault.Must(d.Hash.(hash.Cloner).Clone()), d.name}
			}),
		)
	})
}

func (d *digest) update(r *value.Run, data any) {
	if value.TypeOf(data).IsSubclass(value.StrType) {
		value.Raise(value.TypeError, "Strings must be encoded before hashing")
	}
	for part := range slices.Chunk(value.BytesLike(r, data), 1<<20) {
		r.Poll()
		d.Write(part)
	}
}

func start(r *value.Run, name string, data any) any {
	if algorithms[name] == nil {
		value.Raise(value.ValueError, "unsupported hash type %s", name)
	}
	d := &digest{algorithms[name](), name}
	if !value.IsAbsent(data) {
		d.update(r, data)
	}
	return d
}

// Members returns those of the module.
func Members() value.Members {
	const parameters = "data=b'', *, usedforsecurity=True)"
	names := value.TupleOf(slices.Sorted(maps.Keys(algorithms)))
	m := bind.With(value.Members{"algorithms_available": names, "algorithms_guaranteed": names},
		value.Def("new(name, "+parameters, func(r *value.Run, a []any) any { return start(r, strings.ToLower(value.String(r, a[0])), a[1]) }))
	for name := range algorithms {
		m[name] = value.Def(name+"("+parameters, func(r *value.Run, a []any) any { return start(r, name, a[0]) })
	}
	return m
}

package zarr

import (
	"context"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/base/fault"
)

func walk(ctx context.Context, store Store, dir string, visit func(key string)) {
	fault.Check(ctx.Err())
	for _, name := range fault.Must(store.List(ctx, dir)) {
		if inner, isDir := strings.CutSuffix(name, "/"); isDir {
			walk(ctx, store, Join(dir, inner), visit)
		} else {
			visit(Join(dir, name))
		}
	}
}

// RemoveAll deletes every key of a store. Metadata goes first, so that an array that has lost
// some of its chunks never opens.
func RemoveAll(ctx context.Context, store Store) {
	var documents, rest []string
	walk(ctx, store, "", func(key string) {
		if marksNode(key[strings.LastIndexByte(key, '/')+1:]) {
			documents = append(documents, key)
		} else {
			rest = append(rest, key)
		}
	})
	slices.SortFunc(documents, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, key := range documents {
		fault.Check(store.Delete(ctx, key))
	}
	each(Workers(store), len(rest), func(i int) {
		fault.Check(ctx.Err())
		fault.Check(store.Delete(ctx, rest[i]))
	})
}

// RemovePartial deletes the files that writers to a folder leave when they are killed.
func RemovePartial(ctx context.Context, store Store) {
	walk(ctx, store, "", func(key string) {
		if strings.HasSuffix(key, partialSuffix) {
			fault.Check(store.Delete(ctx, key))
		}
	})
}

func marksNode(name string) bool {
	return name == keyV3 || name == keyArrayV2 || name == keyGroupV2 || name == keyConsolidatedV2
}

// leftover matches the keys that a writer leaves if it stops before the metadata.
var leftover = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((c|[0-9]+)([./][0-9]+)*|\.zattrs|.*\` + partialSuffix + `)$`)
})

// Prepare makes sure that a store is empty, for a new array or group. With overwrite it deletes
// an array, a group, or the chunks of an unfinished array, but never other files alone.
func Prepare(ctx context.Context, store Store, overwrite bool) {
	if MustClear(ctx, store, overwrite) {
		RemoveAll(ctx, store)
	}
}

// MustClear reports whether Prepare would delete anything, and fails as that does.
func MustClear(ctx context.Context, store Store, overwrite bool) bool {
	if !slices.ContainsFunc(fault.Must(store.List(ctx, "")), marksNode) {
		empty := true
		walk(ctx, store, "", func(key string) {
			if empty = false; !leftover().MatchString(key) {
				fault.Raise(fault.IO, "%s holds files that are not Zarr's, such as %s: %w", store.String(), key, fs.ErrExist)
			}
		})
		if empty {
			return false
		} else if !overwrite {
			fault.Raise(fault.IO, "%s holds the chunks of an unfinished array, and is not to be overwritten: %w", store.String(), fs.ErrExist)
		}
	} else if !overwrite {
		fault.Raise(fault.IO, "%s holds an array or a group, and is not to be overwritten: %w", store.String(), fs.ErrExist)
	}
	return true
}

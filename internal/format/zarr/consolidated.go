package zarr

import (
	"context"
	"maps"
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
)

const (
	consolidatedMember = "consolidated_metadata"
	maxGroupDepth      = 64
)

// A root is the group through which a hierarchy was opened. If it has consolidated metadata,
// that answers for the nodes below, and changes to them are written to it too.
type root struct {
	store  Store
	format int
	mu     sync.Mutex
	docs   map[string]object // by path, where "" is the group's own; nil if not consolidated
}

func readRoot(ctx context.Context, n *Node) *root {
	r := &root{store: n.Store, format: n.Format}
	if n.Format == 3 {
		defer files.Blame(Join(n.Store.String(), keyV3))
		if inline := member(n.doc, consolidatedMember); inline != nil && inline["kind"] == "inline" {
			r.docs = map[string]object{"": with(n.doc, consolidatedMember, nil)}
			for path, doc := range member(inline, "metadata") {
				r.docs[CheckPath(path)] = with(as[object](doc, path, "an object"), consolidatedMember, nil)
			}
		}
	} else if all := readObject(ctx, n.Store, keyConsolidatedV2); all != nil {
		defer files.Blame(Join(n.Store.String(), keyConsolidatedV2))
		r.docs = map[string]object{"": n.doc}
		values := member(all, "metadata")
		for key, doc := range values {
			if i := strings.LastIndexByte(key, '/'); i >= 0 && (key[i+1:] == keyArrayV2 || key[i+1:] == keyGroupV2) {
				own := with(as[object](doc, key, "an object"), consolidatedMember, nil)
				r.docs[CheckPath(key[:i])] = with(own, "attributes", values[key[:i+1]+keyAttributesV2])
			}
		}
	}
	return r
}

func (r *root) find(path string) object {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.docs[path]
}

// names returns those of the nodes directly within a group, if r knows them.
func (r *root) names(group string) (names []string, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for path := range r.docs {
		if name, ok := below(path, group); ok && !strings.Contains(name, "/") {
			names = append(names, name)
		}
	}
	return names, r.docs[group] != nil
}

// below returns the rest of a path that lies within a group.
func below(path, group string) (rest string, ok bool) {
	if group == "" {
		return path, path != ""
	}
	return strings.CutPrefix(path, group+"/")
}

// record notes the new document of a node, or for nil that it is gone with all below it.
func (r *root) record(ctx context.Context, path string, doc object) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.docs == nil {
		return
	}
	if r.docs[path] = with(doc, consolidatedMember, nil); doc == nil {
		maps.DeleteFunc(r.docs, func(other string, _ object) bool { return strings.HasPrefix(other+"/", path+"/") })
	}
	r.write(ctx)
}

func (r *root) write(ctx context.Context) {
	values := object{}
	for path, doc := range r.docs {
		if r.format == 2 {
			values[Join(path, documentKey(2, doc["shape"] == nil))] = with(doc, "attributes", nil)
			values[Join(path, keyAttributesV2)] = attributesOf(doc)
		} else if path != "" {
			values[path] = doc
		}
	}
	if r.format == 2 {
		Put(ctx, r.store, keyConsolidatedV2, formatJSON(object{"zarr_consolidated_format": 1, "metadata": values}))
		return
	}
	inline := object{"kind": "inline", "must_understand": false, "metadata": values}
	Put(ctx, r.store, keyV3, formatJSON(with(r.docs[""], consolidatedMember, inline)))
}

// Consolidate reads the metadata of every node below the group n, and writes it to n's own.
func (n *Node) Consolidate(ctx context.Context) {
	fresh := &root{store: n.Store, format: n.Format}
	docs := map[string]object{}
	var collect func(node *Node, depth int)
	collect = func(node *Node, depth int) {
		if depth > maxGroupDepth {
			fault.Raise(fault.Recursion, "groups are nested more than %d deep", maxGroupDepth)
		}
		if docs[node.path] = with(node.doc, consolidatedMember, nil); node.isGroup {
			for _, child := range node.Members(ctx) {
				collect(child, depth+1)
			}
		}
	}
	collect(&Node{Store: n.Store, Format: n.Format, isGroup: true, doc: n.document(), root: fresh}, 0)
	r := fresh
	if n.path == "" {
		r = n.root
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.docs = docs
	r.write(ctx)
}

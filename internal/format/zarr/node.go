package zarr

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
)

// The keys of metadata.
const (
	keyV3             = "zarr.json"
	keyArrayV2        = ".zarray"
	keyGroupV2        = ".zgroup"
	keyAttributesV2   = ".zattrs"
	keyConsolidatedV2 = ".zmetadata"
)

// A Node is an array or a group, at the top of its Store.
type Node struct {
	Store  Store
	Format int

	isGroup bool
	mu      sync.Mutex
	doc     object // replaced and never changed; in version 2 it has "attributes" too
	root    *root  // of the hierarchy in which n was opened, or nil
	path    string // from there
}

func newNode(store Store, doc object) *Node {
	n := &Node{Store: store, Format: integer(doc["zarr_format"], "zarr_format"), doc: doc}
	member(doc, "attributes")
	switch n.Format {
	case 2:
		n.isGroup = doc["shape"] == nil
	case 3:
		kind := text(doc, "node_type")
		if n.isGroup = kind == "group"; n.isGroup {
			checkMembers(doc, []string{"zarr_format", "node_type", "attributes", consolidatedMember})
		} else if kind != "array" {
			malformed(`node_type must be "array" or "group", and is %s`, brief(kind))
		}
	default:
		fault.Raise(fault.Unsupported, "version %d of Zarr is not supported", n.Format)
	}
	return n
}

// OpenNode returns the array or the group at the top of a store.
func OpenNode(ctx context.Context, store Store) *Node {
	n := readNode(ctx, store, 0)
	if n == nil {
		fault.Raise(fault.IO, "%s holds no finished Zarr array or group: %w", store.String(), fs.ErrNotExist)
	}
	if n.isGroup {
		n.root = readRoot(ctx, n)
	}
	return n
}

// readNode returns nil if there is no node of the given format, where 0 is either.
func readNode(ctx context.Context, store Store, format int) *Node {
	for _, key := range [][]string{0: {keyV3, keyArrayV2, keyGroupV2}, 2: {keyArrayV2, keyGroupV2}, 3: {keyV3}}[format] {
		doc := readObject(ctx, store, key)
		if doc == nil {
			continue
		}
		if key != keyV3 {
			doc["attributes"] = readObject(ctx, store, keyAttributesV2)
		}
		defer files.Blame(Join(store.String(), key))
		n := newNode(store, doc)
		if n.key() != key {
			malformed("it is not what its name says")
		}
		return n
	}
	return nil
}

func readObject(ctx context.Context, store Store, key string) object {
	data := Get(ctx, store, key)
	if data == nil {
		return nil
	}
	defer files.Blame(Join(store.String(), key))
	return parseObject(data)
}

// IsGroup reports whether n is a group, and not an array.
func (n *Node) IsGroup() bool { return n.isGroup }

func (n *Node) key() string { return documentKey(n.Format, n.isGroup) }

func documentKey(format int, isGroup bool) string {
	switch {
	case format == 3:
		return keyV3
	case isGroup:
		return keyGroupV2
	}
	return keyArrayV2
}

func (n *Node) document() object {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.doc
}

// Document returns all of n's metadata as JSON.
func (n *Node) Document() []byte { return encodeJSON(n.document(), "") }

// with returns a copy of o with one member set, or without it for nil.
func with(o object, key string, value any) object {
	changed := make(object, len(o)+1)
	maps.Copy(changed, o)
	if changed[key] = value; value == nil {
		delete(changed, key)
	}
	return changed
}

func (n *Node) keepsNamesInAttributes() bool { return n.Format == 2 && !n.isGroup }

// Attrs returns a copy of the attributes.
func (n *Node) Attrs() map[string]any {
	attrs := fromJSON(member(n.document(), "attributes")).(object)
	if n.keepsNamesInAttributes() {
		delete(attrs, dimensionsAttribute)
	}
	return attrs
}

// SetAttrs replaces the attributes, in the store too.
func (n *Node) SetAttrs(ctx context.Context, attrs map[string]any) {
	converted := toJSON(attrs).(object)
	n.mu.Lock()
	defer n.mu.Unlock()
	if names := member(n.doc, "attributes")[dimensionsAttribute]; names != nil && n.keepsNamesInAttributes() {
		converted[dimensionsAttribute] = names
	}
	doc := with(n.doc, "attributes", converted)
	n.write(ctx, doc)
	n.doc = doc
}

// Commit writes n's metadata, after which it can be opened.
func (n *Node) Commit(ctx context.Context) { n.write(ctx, n.document()) }

func (n *Node) write(ctx context.Context, doc object) {
	if n.Format == 3 {
		Put(ctx, n.Store, keyV3, formatJSON(doc))
	} else {
		Put(ctx, n.Store, keyAttributesV2, formatJSON(attributesOf(doc)))
		Put(ctx, n.Store, n.key(), formatJSON(with(doc, "attributes", nil)))
	}
	n.root.record(ctx, n.path, doc)
}

func attributesOf(doc object) object {
	if attrs := member(doc, "attributes"); attrs != nil {
		return attrs
	}
	return object{}
}

// NewGroup returns a group that is not yet committed.
func NewGroup(store Store, format int, attrs map[string]any) *Node {
	doc := object{"zarr_format": format, "attributes": attrs}
	if format == 3 {
		doc["node_type"] = "group"
	}
	n := newNode(store, toJSON(doc).(object))
	n.root = &root{store: store, format: format}
	return n
}

// CheckPath returns the path of a node within a group, without slashes at its ends.
func CheckPath(path string) string {
	path = strings.Trim(path, "/")
	fault.Check(CheckKey(path))
	for name := range strings.SplitSeq(path, "/") {
		if marksNode(name) || name == keyAttributesV2 {
			fault.Raise(fault.Value, "%q is the name of metadata, and cannot be that of an array or a group", name)
		}
	}
	return path
}

// Find returns the node at a path within the group n, or nil.
func (n *Node) Find(ctx context.Context, path string) (child *Node) {
	path = CheckPath(path)
	store := Sub(n.Store, path)
	if doc := n.root.find(Join(n.path, path)); doc != nil {
		defer files.Blame(store.String())
		child = newNode(store, doc)
	} else if child = readNode(ctx, store, n.Format); child == nil {
		return nil
	}
	child.root, child.path = n.root, Join(n.path, path)
	return child
}

// Members returns the nodes directly within the group n, by name.
func (n *Node) Members(ctx context.Context) map[string]*Node {
	names, consolidated := n.root.names(n.path)
	if !consolidated {
		names = n.folders(ctx)
	}
	nodes := make([]*Node, len(names))
	each(Workers(n.Store), len(names), func(i int) { nodes[i] = n.Find(ctx, names[i]) })
	members := map[string]*Node{}
	for i, node := range nodes {
		if node != nil {
			members[names[i]] = node
		}
	}
	return members
}

func (n *Node) folders(ctx context.Context) (folders []string) {
	for _, name := range fault.Must(n.Store.List(ctx, "")) {
		if name, ok := strings.CutSuffix(name, "/"); ok && CheckKey(name) == nil && !marksNode(name) {
			folders = append(folders, name)
		}
	}
	slices.Sort(folders)
	return folders
}

// Adopt prepares for child, which is new and lies at path within the group n. It makes the
// groups between them, and with overwrite it deletes what is there.
func (n *Node) Adopt(ctx context.Context, child *Node, path string, overwrite bool) {
	if child.Format != n.Format {
		fault.Raise(fault.Value, "a group of version %d cannot hold a member of version %d", n.Format, child.Format)
	}
	if first, rest, deeper := strings.Cut(path, "/"); deeper {
		group := n.Find(ctx, first)
		if group == nil {
			group = NewGroup(Sub(n.Store, first), n.Format, nil)
			group.root, group.path = n.root, Join(n.path, first)
			group.Commit(ctx)
		} else if !group.isGroup {
			fault.Raise(fault.Value, "%s is an array, and cannot hold %s", group.Store.String(), rest)
		}
		group.Adopt(ctx, child, rest, overwrite)
		return
	}
	child.root, child.path = n.root, Join(n.path, path)
	if MustClear(ctx, child.Store, overwrite) {
		n.root.record(ctx, child.path, nil)
		RemoveAll(ctx, child.Store)
	}
}

package zarr

import (
	"context"
	"io/fs"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

// A Group holds arrays and other groups by name, as an xarray dataset does. A path within it
// has slashes between names. Any number of goroutines may use it.
//
// If the group that was opened has consolidated metadata, that answers for its members without
// further requests, and changes made through the group keep it up to date.
type Group struct{ node *format.Node }

// OpenGroup reads the metadata of the group at the top of a store.
func OpenGroup(ctx context.Context, store Store) (_ *Group, err error) {
	defer np.Catch(&err)
	c := begin(ctx, "open_group", nil)
	return asGroup(format.OpenNode(c.Context(), given(store))), nil
}

func (g *Group) opened() *format.Node {
	if g == nil || g.node == nil {
		fault.Raise(fault.Type, "the Zarr group is nil, or a zero Group that no function made")
	}
	return g.node
}

func asGroup(n *format.Node) *Group {
	if !n.IsGroup() {
		fault.Raise(fault.Value, "%s is an array, and not a group", n.Store.String())
	}
	return &Group{n}
}

// CreateGroup makes a group in an empty store. Options: WithAttrs, WithFormat, WithOverwrite.
func CreateGroup(ctx context.Context, store Store, opts ...np.Option) (*Group, error) {
	return destination{store: store}.createGroup(ctx, opts)
}

func (d destination) createGroup(ctx context.Context, opts []np.Option) (_ *Group, err error) {
	defer np.Catch(&err)
	c := begin(ctx, "create_group", opts, format.AttrsKey, format.FormatKey, format.OverwriteKey)
	store := d.resolve(&c)
	attrs, _ := c.Any(format.AttrsKey).(map[string]any)
	n := format.NewGroup(store, c.Int(format.FormatKey, 3), attrs)
	d.prepare(&c, n)
	n.Commit(ctx)
	return &Group{n}, nil
}

// Create is the function [Create] at a path within g. It makes the groups on the way.
func (g *Group) Create(ctx context.Context, path string, dt dtype.DType, shape []int, opts ...np.Option) (*Array, error) {
	return destination{group: g.node, path: path}.create(ctx, dt, shape, opts)
}

// Save is the function [Save] at a path within g.
func (g *Group) Save(ctx context.Context, path string, x any, opts ...np.Option) error {
	return destination{group: g.node, path: path}.save(ctx, x, opts)
}

// CreateGroup is the function [CreateGroup] at a path within g.
func (g *Group) CreateGroup(ctx context.Context, path string, opts ...np.Option) (*Group, error) {
	return destination{group: g.node, path: path}.createGroup(ctx, opts)
}

func (g *Group) find(ctx context.Context, path string) *format.Node {
	c := begin(ctx, "open", nil)
	n := g.opened().Find(c.Context(), path)
	if n == nil {
		fault.Raise(fault.IO, "%s has no member %q: %w", g.opened().Store.String(), path, fs.ErrNotExist)
	}
	return n
}

// Open returns the array at a path within g.
func (g *Group) Open(ctx context.Context, path string) (_ *Array, err error) {
	defer np.Catch(&err)
	return newArray(g.find(ctx, path).Array()), nil
}

// OpenGroup returns the group at a path within g.
func (g *Group) OpenGroup(ctx context.Context, path string) (_ *Group, err error) {
	defer np.Catch(&err)
	return asGroup(g.find(ctx, path)), nil
}

// Members returns the names of the arrays and of the groups directly within g, sorted. Over
// HTTP it needs consolidated metadata.
func (g *Group) Members(ctx context.Context) (arrays, groups []string, err error) {
	defer np.Catch(&err)
	c := begin(ctx, "members", nil)
	for name, n := range g.opened().Members(c.Context()) {
		if n.IsGroup() {
			groups = append(groups, name)
		} else {
			arrays = append(arrays, name)
		}
	}
	slices.Sort(arrays)
	slices.Sort(groups)
	return arrays, groups, nil
}

// Consolidate copies the metadata of everything within g into g's own, so that one request
// opens it all.
func (g *Group) Consolidate(ctx context.Context) (err error) {
	defer np.Catch(&err)
	c := begin(ctx, "consolidate", nil)
	g.opened().Consolidate(c.Context())
	return nil
}

// Format returns the version of Zarr, 2 or 3.
func (g *Group) Format() int { return g.opened().Format }

// Store returns the store at whose top the group lies.
func (g *Group) Store() Store { return g.opened().Store }

// Attrs is like [Array.Attrs].
func (g *Group) Attrs() map[string]any { return g.opened().Attrs() }

// SetAttrs replaces the attributes.
func (g *Group) SetAttrs(ctx context.Context, attrs map[string]any) (err error) {
	defer np.Catch(&err)
	c := begin(ctx, "attrs", nil)
	g.opened().SetAttrs(c.Context(), attrs)
	return nil
}

// Package s3 keeps Zarr in a bucket of Amazon S3, or of a server that speaks its protocol.
package s3

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/internal/format/zarr/remote"
	"github.com/numjit/numjit/zarr"
)

// New returns the store at a URL such as s3://bucket/path, and makes no request of the server.
// The bucket must exist. A request that fails in a way that may pass is tried six times, and a
// reply that breaks off goes on where it broke. A refusal matches fs.ErrPermission.
func New(address string, config Config) (zarr.Store, error) {
	rest, ok := strings.CutPrefix(address, "s3://")
	name, path, _ := strings.Cut(rest, "/")
	if !ok {
		return nil, fmt.Errorf("%q is not a URL such as s3://bucket/path (%w)", address, fs.ErrInvalid)
	} else if err := errors.Join(s3utils.CheckValidBucketName(name), format.CheckDir(strings.Trim(path, "/"))); err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	client, err := config.client()
	if err != nil {
		return nil, err
	}
	return zarr.Sub(&bucket{client, name}, path), nil
}

type bucket struct {
	client *minio.Core
	name   string
}

func (b *bucket) String() string { return "s3://" + b.name }

// explain gives a failure the kind that a store's would have.
func (b *bucket) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	switch reply := minio.ToErrorResponse(err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case reply.Code == minio.NoSuchKey:
		return fs.ErrNotExist
	case reply.Code == minio.NoSuchBucket: // which must not read as chunks that are missing
		return fmt.Errorf("%s has no bucket %s (%w)", b.client.EndpointURL(), b.name, fs.ErrInvalid)
	case reply.StatusCode == http.StatusRequestedRangeNotSatisfiable:
		return remote.ErrPastEnd
	case reply.StatusCode == http.StatusForbidden:
		return fmt.Errorf("%s replied %s for the bucket %s: %s (%w)", b.client.EndpointURL(), reply.Code, b.name, reply.Message, fs.ErrPermission)
	}
	return fmt.Errorf("the request to %s failed: %s", b.client.EndpointURL(), err.Error()) // an EOF must not pass for a short value
}

func (b *bucket) Get(ctx context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	if err := format.CheckKey(key); err != nil {
		return nil, err
	}
	return remote.Get(ctx, func(byteRange string) (io.ReadCloser, http.Header, error) {
		var options minio.GetObjectOptions
		if byteRange != "" {
			options.Set("Range", byteRange)
		}
		body, _, header, err := b.client.GetObject(ctx, b.name, key, options)
		return body, header, b.explain(ctx, err)
	}, offset, length)
}

// maxSinglePut is within what S3 takes at once. An upload in parts leaves them behind if it is killed.
const maxSinglePut = 4 << 30

func (b *bucket) Put(ctx context.Context, key string, value []byte) error {
	if err := format.CheckKey(key); err != nil {
		return err
	}
	options := minio.PutObjectOptions{DisableMultipart: len(value) <= maxSinglePut}
	_, err := b.client.Client.PutObject(ctx, b.name, key, bytes.NewReader(value), int64(len(value)), options)
	return b.explain(ctx, err)
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	if err := format.CheckKey(key); err != nil {
		return err
	}
	if err := b.explain(ctx, b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{})); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// each calls visit for the objects under dir, with their names within it.
func (b *bucket) each(ctx context.Context, dir string, deep bool, visit func(name string, object minio.ObjectInfo)) error {
	if err := format.CheckDir(dir); err != nil {
		return err
	} else if dir != "" {
		dir += "/"
	}
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: dir, Recursive: deep}) {
		if object.Err != nil {
			return b.explain(ctx, object.Err)
		} else if object.Key != dir { // which consoles make, to show an empty folder
			visit(strings.TrimPrefix(object.Key, dir), object)
		}
	}
	return ctx.Err() // a listing that is cancelled just ends
}

func (b *bucket) List(ctx context.Context, dir string) (names []string, err error) {
	err = b.each(ctx, dir, false, func(name string, _ minio.ObjectInfo) { names = append(names, name) })
	return names, err
}

// Versions gives the ETag of each object, so that a plan can resume if its inputs are as they were.
func (b *bucket) Versions(ctx context.Context, path string, visit func(key, version string)) error {
	found := false
	err := b.each(ctx, path, true, func(name string, object minio.ObjectInfo) {
		found = true
		visit(format.Join(path, name), object.ETag)
	})
	if errors.Is(err, fs.ErrPermission) { // many a public bucket may be read, and not listed
		return errors.ErrUnsupported
	} else if err != nil || found || path == "" {
		return err
	}
	object, err := b.client.StatObject(ctx, b.name, path, minio.StatObjectOptions{})
	if err = b.explain(ctx, err); err == nil {
		visit(path, object.ETag)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

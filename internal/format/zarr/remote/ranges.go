package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/base/files"
)

// A Fetch asks for a value, with a Range header unless that is empty. It returns the body and
// the header of a reply 200 or 206, and ErrPastEnd for 416.
type Fetch func(byteRange string) (io.ReadCloser, http.Header, error)

// ErrPastEnd is the failure of a range that starts where the value has ended.
var ErrPastEnd = errors.New("the range lies past the end")

// Get is Store.Get by fetch, whose server need not honour ranges.
func Get(ctx context.Context, fetch Fetch, offset, length int64) (io.ReadCloser, error) {
	r := &reader{ctx: ctx, fetch: fetch, at: offset, left: length}
	switch err := r.open(); {
	case errors.Is(err, ErrPastEnd):
		return http.NoBody, nil
	case err != nil:
		return nil, err
	}
	return r, nil
}

// A reader gives part of a value, by as many requests as that takes.
type reader struct {
	ctx      context.Context
	fetch    Fetch
	at, left int64 // as offset and length, of what is still to come
	body     io.ReadCloser
	sized    bool   // the server gave the size, so left is exact
	version  string // of the first reply
	opened   bool
	failures int // since the last byte
}

func (r *reader) byteRange() string {
	switch {
	case r.at < 0:
		return fmt.Sprintf("bytes=%d", r.at)
	case r.left >= 0:
		return fmt.Sprintf("bytes=%d-%d", r.at, r.at+max(min(r.left, 1<<62), 1)-1)
	case r.at > 0:
		return fmt.Sprintf("bytes=%d-", r.at)
	}
	return ""
}

// extent returns where a reply starts in the value, and the size of that, or -1.
func extent(h http.Header) (start, size int64, err error) {
	total := h.Get("Content-Length")
	if given := h.Get("Content-Range"); given != "" {
		if _, err := fmt.Sscanf(given, "bytes %d-", &start); err != nil || start < 0 {
			return 0, 0, fmt.Errorf("the server gave the range %q", given)
		}
		_, total, _ = strings.Cut(given, "/")
	}
	if size, err = strconv.ParseInt(total, 10, 64); err != nil {
		size = -1
	}
	return start, size, nil
}

// open sets body to a reply from r.at on.
func (r *reader) open() (err error) {
	body, header, err := r.fetch(r.byteRange())
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			files.Release(body)
		}
	}()
	start, size, err := extent(header)
	if err != nil {
		return err
	}
	version := cmp.Or(header.Get("ETag"), header.Get("Last-Modified"))
	if r.opened && version != r.version {
		return errors.New("it changed on the server while it was read")
	}
	if r.at < 0 && size < 0 && header.Get("Content-Range") == "" {
		if body, start, size, err = tail(body, -r.at); err != nil {
			return err
		}
	}
	if r.at < 0 {
		if size >= 0 {
			r.at = max(size+r.at, 0)
		} else {
			r.at = start
		}
	}
	if start > r.at {
		return fmt.Errorf("the server gave bytes from %d, and was asked for those from %d", start, r.at)
	}
	if rest := max(size-r.at, 0); size >= 0 && (r.left < 0 || r.left > rest) {
		r.left = rest
	}
	r.body, r.sized, r.version, r.opened = &skipping{body, r.at - start}, size >= 0, version, true
	return nil
}

// tail reads a body of unknown size, and returns one that has at least its last n bytes.
func tail(body io.ReadCloser, n int64) (_ io.ReadCloser, start, size int64, err error) {
	defer files.Release(body)
	var kept bytes.Buffer
	for err == nil {
		kept.Next(max(kept.Len()-int(n), 0))
		var more int64
		more, err = io.CopyN(&kept, body, 1<<20)
		size += more
	}
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a connection that broke
		err = nil
	} else {
		err = broken(err)
	}
	return io.NopCloser(&kept), size - int64(kept.Len()), size, err
}

// broken hides its cause from errors.Is, to which an EOF would mean a value that is too short.
func broken(cause error) error { return errors.New("the connection broke: " + cause.Error()) }

// A skipping body drops its first bytes.
type skipping struct {
	io.ReadCloser
	skip int64
}

func (s *skipping) Read(p []byte) (int, error) {
	n, err := io.CopyN(io.Discard, s.ReadCloser, s.skip)
	if s.skip -= n; err != nil {
		return 0, err
	}
	return s.ReadCloser.Read(p)
}

func (r *reader) Read(p []byte) (int, error) {
	if r.left == 0 {
		return 0, io.EOF
	} else if r.left > 0 {
		p = p[:min(int64(len(p)), r.left)]
	}
	for {
		n, err := r.body.Read(p)
		if n > 0 || err == nil {
			if r.at, r.failures = r.at+int64(n), 0; r.left > 0 {
				r.left -= int64(n)
			}
			return n, nil // a body that has failed fails again
		} else if err == io.EOF && !r.sized { //nolint:errorlint // as in tail
			return 0, io.EOF
		} else if err := r.reopen(err); err != nil {
			return 0, err
		}
	}
}

// reopen asks for the rest, after a reply that ended too soon.
func (r *reader) reopen(cause error) error {
	files.Release(r.body)
	r.body = http.NoBody
	if r.failures++; r.failures >= Patience.Tries {
		return broken(cause)
	} else if err := cmp.Or(r.ctx.Err(), Pause(r.ctx, r.failures, 0)); err != nil {
		return err
	} else if err := r.open(); err != nil {
		return cmp.Or(r.ctx.Err(), broken(err)) // a value that has gone meanwhile is not a missing chunk
	}
	return nil
}

func (r *reader) Close() error { return r.body.Close() }

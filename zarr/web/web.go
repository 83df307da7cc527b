// Package web reads Zarr from a web server. It is apart from package zarr, so that only the
// programs that need it link net/http.
package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/numjit/numjit/internal/base/files"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/internal/format/zarr/remote"
	"github.com/numjit/numjit/zarr"
)

// New returns the read-only store at an http or https URL, and makes no request. The URL's query
// and password go with every request, and are left out of the store's name and of its errors.
//
// A reply 404 is a missing key. A request that fails on the way, or with 408, 429, 500, 502, 503
// or 504, is tried six times, and a reply that breaks off goes on where it broke. A nil client
// gives up on a connection that is silent for a minute.
func New(address string, client *http.Client) (zarr.Store, error) {
	base, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("the URL is malformed: %w", errors.Unwrap(err))
	}
	base.Path, base.RawPath, base.Fragment = strings.TrimSuffix(path.Clean("/"+base.Path), "/"), "", ""
	s := &store{base: *base, client: client}
	if base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return nil, fmt.Errorf("%s is not an http or https URL with a host (%w)", s, fs.ErrInvalid)
	}
	if client == nil {
		s.client = &http.Client{Transport: remote.Transport()}
	}
	return s, nil
}

type store struct {
	format.NoWrites
	base   url.URL
	client *http.Client
}

func (s *store) String() string { return s.base.Scheme + "://" + s.base.Host + s.base.Path }

func (s *store) List(context.Context, string) ([]string, error) {
	return nil, fmt.Errorf("%s is on HTTP, which is read-only and cannot be listed; a group there needs consolidated metadata (%w)", s, errors.ErrUnsupported)
}

func (s *store) Get(ctx context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	if err := format.CheckKey(key); err != nil {
		return nil, err
	}
	address := s.base
	address.Path += "/" + key
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Header.Set("Accept-Encoding", "identity")
	return remote.Get(ctx, func(byteRange string) (io.ReadCloser, http.Header, error) {
		request := request.Clone(ctx)
		if byteRange != "" {
			request.Header.Set("Range", byteRange)
		}
		return s.fetch(request)
	}, offset, length)
}

func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

// fetch makes a request, and again while it fails in a way that may pass.
func (s *store) fetch(request *http.Request) (io.ReadCloser, http.Header, error) {
	for tries := 1; ; tries++ {
		reply, err := s.client.Do(request)
		var mayPass bool
		var asked int
		switch {
		case err != nil:
			mayPass, err = connectionFailure(withoutURL(err))
		case reply.StatusCode == http.StatusOK:
			reply.Header.Del("Content-Range")
			return reply.Body, reply.Header, nil
		case reply.StatusCode == http.StatusPartialContent && reply.Header.Get("Content-Range") != "":
			return reply.Body, reply.Header, nil
		default:
			_, _ = io.CopyN(io.Discard, reply.Body, 64<<10) // so that the connection is kept
			files.Release(reply.Body)
			mayPass, err = refusal(reply)
			asked, _ = strconv.Atoi(reply.Header.Get("Retry-After"))
		}
		if stopped := request.Context().Err(); stopped != nil {
			return nil, nil, stopped
		} else if !mayPass {
			return nil, nil, err
		} else if tries >= remote.Patience.Tries {
			return nil, nil, fmt.Errorf("%w, after %d tries", err, tries)
		} else if err := remote.Pause(request.Context(), tries, time.Duration(min(asked, 3600))*time.Second); err != nil {
			return nil, nil, err
		}
	}
}

func connectionFailure(err error) (mayPass bool, _ error) {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	// Not wrapped, as an EOF here would pass for a chunk that is cut short.
	return !untrusted && (lookup == nil || !lookup.IsNotFound), errors.New("the request failed: " + err.Error())
}

func refusal(reply *http.Response) (mayPass bool, _ error) {
	switch reply.StatusCode {
	case http.StatusNotFound:
		return false, fs.ErrNotExist
	case http.StatusRequestedRangeNotSatisfiable:
		return false, remote.ErrPastEnd
	case http.StatusUnauthorized, http.StatusForbidden:
		return false, fmt.Errorf("the server replied %s (%w)", reply.Status, fs.ErrPermission)
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		mayPass = true
	}
	return mayPass, fmt.Errorf("the server replied %s", reply.Status)
}

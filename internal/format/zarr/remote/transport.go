// Package remote holds what the stores on HTTP share: connections that do not hang, and the
// reading of ranges, which goes on where a connection broke.
package remote

import (
	"context"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"
)

// Patience is how long a failure is put up with. Tests shorten it.
var Patience = struct {
	Silence    time.Duration // of a connection that is in use
	FirstPause time.Duration // before another try; each is twice the last
	Tries      int
}{time.Minute, 200 * time.Millisecond, 6}

// Transport returns the connections of every store that was given none.
var Transport = sync.OnceValue(func() *http.Transport {
	dialer := &net.Dialer{Timeout: 30 * time.Second}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return watched{conn, Patience.Silence}, nil
		},
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     30 * time.Second,
		DisableCompression:  true, // a range counts the bytes as they are stored
	}
})

// A watched connection fails once nothing has moved either way for a while. A limit on a whole
// request would have to know its size and the speed of the line.
type watched struct {
	net.Conn
	silence time.Duration
}

func (c watched) Read(p []byte) (int, error)  { return c.move(c.Conn.Read, p) }
func (c watched) Write(p []byte) (int, error) { return c.move(c.Conn.Write, p) }

func (c watched) move(f func([]byte) (int, error), p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.silence)); err != nil {
		return 0, err
	}
	return f(p)
}

// Pause waits after so many failures in a row, or as long as the server asked if that is longer.
func Pause(ctx context.Context, failures int, asked time.Duration) error {
	pause := Patience.FirstPause << (failures - 1)
	select {
	case <-time.After(max(pause/2+rand.N(pause/2+1), min(asked, Patience.Silence))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

package s3_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/numjit/numjit/internal/format/zarr/remote"
	"github.com/numjit/numjit/internal/testing/storetest"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
	"github.com/numjit/numjit/zarr/s3"
)

func TestMain(m *testing.M) {
	remote.Patience.FirstPause, minio.DefaultRetryUnit = time.Millisecond, time.Millisecond
	storetest.ForgetCloud()
	os.Exit(m.Run())
}

func open(t *testing.T, address string, config s3.Config) zarr.Store {
	store, err := s3.New(address, config)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func TestAgainstMinIO(t *testing.T) {
	config := s3.Config{Endpoint: storetest.S3(t), AccessKeyID: storetest.AccessKey, SecretAccessKey: storetest.SecretKey}
	address := "s3://" + storetest.Bucket + "/" + rand.Text()
	store := open(t, address+"/", config)
	storetest.Write(t, store)

	x := np.Arange(1200 * 3)
	if err := zarr.Save(t.Context(), store, x, zarr.WithChunks(3), zarr.WithFormat(2)); err != nil {
		t.Fatal(err)
	}
	if names, err := store.List(t.Context(), ""); len(names) != 1202 || store.String() != address { // more than a page
		t.Errorf("%s lists %d names (%v)", store, len(names), err)
	}
	if err := zarr.Save(t.Context(), store, x, zarr.WithChunks(100), zarr.WithShards(1000), zarr.WithOverwrite()); err != nil {
		t.Fatal(err)
	}
	if got, err := zarr.Load(t.Context(), store); err != nil || !np.ArrayEqual(got, x) {
		t.Error(got, err)
	}

	if _, err := zarr.Open(t.Context(), open(t, "s3://no-such-bucket", config)); errors.Is(err, fs.ErrNotExist) || !strings.Contains(fmt.Sprint(err), "has no bucket") {
		t.Error(err)
	}
	config.SecretAccessKey = "mistyped"
	for _, config := range []s3.Config{config, {Endpoint: config.Endpoint}} {
		if _, err := zarr.Open(t.Context(), open(t, address, config)); !errors.Is(err, fs.ErrPermission) {
			t.Error(err)
		}
	}
}

// mock returns the URL of a server, whose handler is told how many requests came before.
func mock(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, earlier int)) string {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT")
		handle(w, r, int(requests.Add(1)-1))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestRetries(t *testing.T) {
	var put atomic.Value
	store := open(t, "s3://bucket", s3.Config{Region: "here", Endpoint: mock(t, func(w http.ResponseWriter, r *http.Request, earlier int) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case earlier%2 == 0:
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.Method == http.MethodPut:
			put.Store(string(body))
		case r.Header.Get("Range") == "":
			w.Header().Set("Content-Length", "10")
			_, _ = io.WriteString(w, "0123") // and no more
		default:
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader("0123456789"))
		}
	})})
	if got, err := storetest.Get(t, store, "digits", 0, -1); string(got) != "0123456789" {
		t.Errorf("%q %v", got, err)
	}
	if err := store.Put(t.Context(), "key", []byte("value")); err != nil || !strings.Contains(fmt.Sprint(put.Load()), "value") {
		t.Error(put.Load(), err)
	}
}

func TestWhereKeysComeFrom(t *testing.T) {
	var asked atomic.Int64
	// With this variable set, a machine's keys are sought here and nowhere else.
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", mock(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		asked.Add(1)
		_, _ = io.WriteString(w, `{"AccessKeyId": "of-machine", "SecretAccessKey": "s", "Expiration": "2999-01-01T00:00:00Z"}`)
	}))
	t.Setenv("AWS_REGION", "here")
	t.Setenv("AWS_ENDPOINT_URL", mock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		_, _ = io.WriteString(w, "signed: "+r.Header.Get("Authorization")+".")
	}))
	file := filepath.Join(t.TempDir(), "credentials")
	text := "[default]\r\naws_access_key_id=of-default\r\naws_secret_access_key=s\r\n[lab]\r\naws_access_key_id=of-lab\r\naws_secret_access_key=s\r\n"
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	const keys = " AWS_ACCESS_KEY_ID=of-variable AWS_SECRET_ACCESS_KEY=s"
	for variables, want := range map[string]string{
		"": "signed: .", "FILE": "=of-default/", "FILE AWS_PROFILE=lab": "=of-lab/", "FILE" + keys: "=of-variable/",
		"FILE NUMJIT_S3_KEYS=none" + keys: "signed: .", "NUMJIT_S3_KEYS=machine" + keys: "=of-machine/",
		"FILE AWS_PROFILE=absent": `"absent" gives no keys`, "AWS_ACCESS_KEY_ID=alone": "only one is set", "NUMJIT_S3_KEYS=yes": "machine or none",
	} {
		t.Run(variables, func(t *testing.T) {
			for _, setting := range strings.Fields(variables) {
				if name, value, ok := strings.Cut(setting, "="); ok {
					t.Setenv(name, value)
				} else {
					t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file)
				}
			}
			asked.Store(0)
			var store zarr.Store
			var got []byte
			config, err := s3.FromEnv()
			if err == nil {
				store, err = s3.New("s3://bucket", config)
			}
			if err == nil {
				got, err = storetest.Get(t, store, "key", 0, -1)
			}
			if !strings.Contains(fmt.Sprint(string(got), err), want) || (asked.Load() > 0) != (want == "=of-machine/") {
				t.Errorf("got %q (%v) after %d requests for the machine's keys, want %q", got, err, asked.Load(), want)
			}
		})
	}
}

func TestBadNamesAreRefused(t *testing.T) {
	for address, endpoint := range map[string]string{
		"bucket/a": "http://127.0.0.1", "s3://": "http://127.0.0.1", "s3://bucket/a/../b": "http://127.0.0.1",
		"s3://bucket/a": "ftp://127.0.0.1", "s3://bucket/b": "http://127.0.0.1/bucket",
	} {
		if _, err := s3.New(address, s3.Config{Endpoint: endpoint}); err == nil {
			t.Errorf("%s at %s is taken", address, endpoint)
		}
	}
}

func Example() {
	config, err := s3.FromEnv()
	if err != nil {
		log.Fatal(err)
	}
	store, err := s3.New("s3://lab/runs/u.zarr", config)
	if err != nil {
		log.Fatal(err)
	}
	if err := zarr.Save(context.Background(), store, np.Arange(1000)); err != nil {
		log.Fatal(err)
	}
}

package pyio

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

const compressorSize = 1 << 20 // in bytes, about

var (
	gzipMagic   = []byte{0x1f, 0x8b}
	gzipFile    = &value.Type{Name: "GzipFile", Module: "gzip", Bases: []*value.Type{bufferedBase}}
	badGzipFile = &value.Type{Name: "BadGzipFile", Module: "gzip", Bases: []*value.Type{value.OSError}}
)

func init() {
	gzipFile.New = bind.New("GzipFile(filename=None, mode=None, compresslevel=9, fileobj=None, mtime=None)", func(r *value.Run, a []any) any {
		file, mode := a[0], "rb"
		if value.Given(a[3]) {
			if file = a[3]; BinaryOf(r, file).mode != "" {
				mode = BinaryOf(r, file).mode
			}
		}
		return openGzip(r, file, bind.TextOr(r, a[1], mode), a[2], a[4])
	})
}

// Gzip returns the members of the module gzip.
func Gzip() value.Members {
	return bind.With(value.Members{gzipFile.Name: gzipFile, badGzipFile.Name: badGzipFile},
		value.Def("open(filename, mode='rb', compresslevel=9, encoding=None, errors=None, newline=None)", func(r *value.Run, a []any) any {
			mode := bind.TextOr(r, a[1], "rb")
			b := openGzip(r, a[0], mode, a[2], nil)
			if strings.Contains(mode, "t") {
				return newText(r, b, a[3], a[4], a[5])
			}
			return b
		}),
		value.Def("compress(data, compresslevel=9, *, mtime=None)", func(r *value.Run, a []any) any {
			packed := inMemory(r, nil)
			b := openGzip(r, packed, "wb", a[1], a[2])
			b.send([]byte(bytesOf(r, a[0])))
			b.close()
			return value.Bytes(packed.device.(*memory).data)
		}),
		value.Def("decompress(data)", func(r *value.Run, a []any) any {
			return value.Bytes(openGzip(r, inMemory(r, []byte(bytesOf(r, a[0]))), "rb", nil, nil).take(-1))
		}),
	)
}

// compressed is the device of a gzip file.
type compressed struct {
	file   *Binary
	owned  bool // the file closes with it
	start  int  // where the stream starts in a file that can seek
	at     int64
	reader *gzip.Reader
	writer *gzip.Writer
}

func openGzip(r *value.Run, file any, mode string, level, modified any) *Binary {
	access := strings.Trim(mode, "bt+")
	if _, known := openFlags[access]; !known {
		value.Raise(value.ValueError, "Invalid mode: '%s'", mode)
	}
	r.Reserve(compressorSize, 1)
	c := &compressed{owned: IsPath(r, file)}
	if access != "r" {
		var err error
		if c.writer, err = gzip.NewWriterLevel(io.Discard, bind.IntOr(level, flate.BestCompression)); err != nil {
			value.Raise(value.ValueError, "the level of compression must be from 0 to 9")
		}
	}
	if c.owned {
		c.file = openBinary(r, file, access+"b")
	} else {
		c.file = BinaryOf(r, file)
	}
	b := &Binary{r: r, class: gzipFile, device: c, name: c.file.name, mode: access + "b", readable: access == "r", writable: access != "r"}
	if b.writable {
		c.writer.Reset(c.file)
		c.writer.ModTime = time.Unix(int64(bind.FloatOr(r, modified, float64(time.Now().Unix()))), 0)
		s := stateOf(r)
		s.unfinished = append(s.unfinished, b)
	} else if c.file.seekable() {
		c.start = c.file.tell()
	}
	return b
}

func (c *compressed) Read(p []byte) (n int, err error) {
	if c.reader == nil {
		if start := c.file.Peek(2); len(start) > 0 && !bytes.Equal(start, gzipMagic) {
			value.Raise(badGzipFile, "Not a gzipped file (%s)", value.Repr(c.file.r, value.Bytes(start)))
		}
		c.reader, err = gzip.NewReader(c.file)
	}
	if err == nil {
		n, err = c.reader.Read(p)
		c.at += int64(n)
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		value.Raise(badGzipFile, "%v", err)
	}
	return n, err
}

func (c *compressed) Write(p []byte) (int, error) {
	for part := range slices.Chunk(p, bufferSize) {
		c.file.r.Poll()
		if _, err := c.writer.Write(part); err != nil {
			return 0, err
		}
	}
	c.at += int64(len(p))
	return len(p), nil
}

// Seek reads forward, from the start if it must.
func (c *compressed) Seek(offset int64, whence int) (int64, error) {
	if whence == io.SeekEnd && c.writer == nil {
		if _, err := io.Copy(io.Discard, c); err != nil {
			return 0, err
		}
	}
	if whence != io.SeekStart {
		offset += c.at
	}
	if offset != c.at && c.writer != nil {
		value.Raise(unsupported, "cannot seek in a gzip file that is being written")
	} else if offset < c.at {
		c.file.seek(c.start, io.SeekStart)
		c.reader, c.at = nil, 0
	}
	if _, err := io.CopyN(io.Discard, c, offset-c.at); !errors.Is(err, io.EOF) {
		return c.at, err
	}
	return c.at, nil
}

func (c *compressed) Flush() error {
	if c.writer == nil {
		return nil
	}
	defer c.file.flush()
	return c.writer.Flush()
}

func (c *compressed) Close() error {
	if c.owned {
		defer c.file.close()
	}
	if c.writer == nil || c.file.closed {
		return nil
	}
	return c.writer.Close()
}

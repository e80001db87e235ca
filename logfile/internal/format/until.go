package format

import (
	"context"
	"errors"
	"io"
)

var errStopped = errors.New("reading was stopped")

// Until returns a reader whose log ends at its last whole row once ctx is done,
// even if r is waiting for input. That read of r is then abandoned.
func Until(ctx context.Context, r io.Reader) io.Reader {
	return &stoppable{ctx: ctx, source: r, buffer: make([]byte, bufferSize)}
}

type stoppable struct {
	ctx    context.Context
	source io.Reader
	buffer []byte // an abandoned read must not write to the caller's
}

func (s *stoppable) Read(p []byte) (int, error) {
	if s.ctx.Err() != nil {
		return 0, errStopped
	}
	var n int
	var err error
	done, buffer := make(chan struct{}), s.buffer[:min(len(p), len(s.buffer))]
	go func() {
		n, err = s.source.Read(buffer)
		close(done)
	}()
	select {
	case <-done:
		return copy(p, buffer[:n]), err
	case <-s.ctx.Done():
		return 0, errStopped
	}
}

// MayWait reports whether a reader may have to wait for its writer, as a pipe does and a file does not.
func MayWait(r io.Reader) bool {
	if s, ok := r.(*stoppable); ok {
		r = s.source
	}
	seeker, ok := r.(io.Seeker)
	if !ok {
		return true
	}
	_, err := seeker.Seek(0, io.SeekCurrent)
	return err != nil
}

// stopped reports whether the log is to end here, for a format that does not read its source as it goes.
func (t *file) stopped() bool { return t.until != nil && t.until.ctx.Err() != nil }

package cli

import (
	"cmp"
	"os"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

// A recording is the log that --record names. Nil records nothing.
type recording struct {
	file *os.File
	rows *logfile.Writer
}

func newRecording(path string, layout piaget.Layout) (*recording, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	rows, err := logfile.NewWriter(file, layout)
	if err != nil {
		return nil, cmp.Or(err, file.Close())
	}
	return &recording{file, rows}, nil
}

func (r *recording) write(step piaget.Step) error {
	if r == nil {
		return nil
	}
	return r.rows.Write(step)
}

func (r *recording) close() error {
	if r == nil {
		return nil
	}
	return cmp.Or(r.rows.Flush(), r.file.Close())
}

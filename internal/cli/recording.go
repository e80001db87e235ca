package cli

import (
	"cmp"
	"os"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

// A recording is the log that --record names, if it names one. The file is made at the first step,
// so a world that fails before that leaves an earlier record as it was.
type recording struct {
	path   string
	layout piaget.Layout
	exact  bool
	file   *os.File
	rows   *logfile.Writer
}

func (r *recording) write(step piaget.Step) (err error) {
	if r.path == "" {
		return nil
	}
	if r.rows == nil {
		if r.file, err = os.Create(r.path); err != nil {
			return err
		}
		if r.rows, err = logfile.NewWriter(r.file, r.layout); err != nil {
			return cmp.Or(err, r.file.Close())
		}
		r.rows.Exact = r.exact
	}
	return r.rows.Write(step)
}

func (r *recording) close() error {
	if r.rows == nil {
		return nil
	}
	return cmp.Or(r.rows.Flush(), r.file.Close())
}

// hidesInputs reports whether the finished log would be read with other inputs than its own.
func (r *recording) hidesInputs() bool {
	if info, err := os.Stat(r.path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(r.path)
	if err != nil {
		return false
	}
	defer file.Close()
	log, err := logfile.Open(file, r.path, logfile.Options{})
	return err == nil && !slices.Equal(log.Layout().Inputs, r.layout.Inputs)
}

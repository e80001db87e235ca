package logfile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/format"
	"github.com/piaget/piaget/logfile/internal/shape"
)

// A File is one of those that together hold a log.
type File struct {
	Name string
	io.Reader
}

// Joinable reports whether some files hold different tags of one log, and so are for [Join], rather than being
// logs that follow one another. The layout is that for [JoinAs], or nil. It reads the files' first rows,
// so no pipe is joinable.
func Joinable(paths []string, options Options, layout *experience.Layout) bool {
	var first *shape.Part
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || len(paths) == 1 {
			return false
		}
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		part, err := options.openPart(File{path, file}, layout)
		file.Close()
		switch {
		case err != nil || part.Whole(): // an error comes again when the file is read
			return false
		case first == nil:
			first = part
		case first.Complements(part):
			return true
		}
	}
	return false
}

func (o Options) openPart(file File, layout *experience.Layout) (*shape.Part, error) {
	log := o.newLog(file.Name, layout)
	t, err := o.openInput(log, file.Reader, o.timeStages())
	if err != nil {
		return nil, err
	}
	return o.wish().NewPart(log, t.Buffer), nil
}

// open makes one table of a log's files.
func (o Options) open(files []File, layout *experience.Layout) (*input, error) {
	if len(files) == 0 {
		return nil, errors.New("there is no file to read")
	} else if len(files) == 1 {
		log := o.newLog(files[0].Name, layout)
		log.Live = layout != nil && format.MayWait(files[0].Reader)
		return o.openInput(log, files[0].Reader, o.stages())
	}
	var parts []*shape.Part
	for _, file := range files {
		part, err := o.openPart(file, layout)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	log := o.newLog(files[0].Name+" + "+files[1].Name, layout)
	if len(files) > 2 {
		log.Name = fmt.Sprintf("%s + %d more", files[0].Name, len(files)-1)
	}
	source, err := shape.Join(log, parts)
	if err != nil {
		return nil, err
	}
	return passThrough(log, source, o.tableStages())
}

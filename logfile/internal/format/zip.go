package format

import (
	"archive/zip"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/table"
)

const zipMagic = "PK\x03\x04"

// openZip reads a workbook, or the one log in an archive.
func openZip(t *file, source, buffered io.Reader) (table.Source, error) {
	whole, err := t.whole("A workbook or zip archive", source, buffered)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return nil, t.Errorf(0, "%w", damaged("workbook or zip", err))
	}
	var names []string
	var log *zip.File
	for _, f := range archive.File {
		if !f.FileInfo().IsDir() && !strings.HasPrefix(path.Base(f.Name), ".") {
			names, log = append(names, f.Name), f
		}
	}
	switch {
	case slices.Contains(names, "xl/workbook.bin"), slices.Contains(names, "content.xml"):
		return nil, t.Errorf(0, "this kind of workbook is not read; save it as .xlsx or CSV")
	case slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "[Content_Types].xml") }):
		return openWorkbook(t, whole, archive)
	case t.zipped:
		return nil, t.Errorf(0, "the file is compressed twice; unpack it once")
	case len(names) != 1:
		return nil, t.Errorf(0, "the zip archive holds %d files (%s); unpack it, and name the logs", len(names), table.List(names))
	}
	content, err := log.Open()
	if err != nil {
		return nil, t.Errorf(0, "%w", damaged("zip", err))
	}
	return (&file{Log: t.Log, Wish: t.Wish, until: t.until, zipped: true}).open(unpacking{"zip", content})
}

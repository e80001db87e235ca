package format

// The Parquet library allocates whatever sizes a file states, and unpacks pages without bound.
// So these are checked first, and a damaged file, or one that unpacks to gigabytes, ends in a message.

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/snappy"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

const (
	maxFooterBytes = 64 << 20
	maxPageBytes   = 256 << 20
	// maxPagesBytes bounds the largest pages of all columns together, which are in memory at once.
	maxPagesBytes int64 = 2 << 30
)

// vetFooter walks through the footer without keeping any of it, which fails if a list is shorter than it claims.
func vetFooter(t *file, file *io.SectionReader) error {
	var tail [8]byte
	if _, err := file.ReadAt(tail[:], file.Size()-8); err != nil || string(tail[4:]) != "PAR1" {
		return errors.New("it has no footer")
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	if size > min(file.Size()-8, maxFooterBytes) {
		return errors.New("its footer is too large")
	}
	var footer struct {
		Rows int64 `thrift:"3,required"`
	}
	err := decodeThrift(bufio.NewReader(io.NewSectionReader(file, file.Size()-8-size, size)), &footer)
	if err == nil && footer.Rows == 0 {
		return t.noRows()
	}
	return err
}

func vetPages(t *file, file *io.SectionReader, metadata *format.FileMetaData) error {
	var v vetting
	for _, group := range metadata.RowGroups {
		var total int64
		for _, column := range group.Columns {
			if column.MetaData.NumValues/max(group.NumRows, 1) > MaxColumns {
				return t.tooWide(0)
			}
			start := cmp.Or(column.MetaData.DictionaryPageOffset, column.MetaData.DataPageOffset)
			largest, err := v.largestPage(io.NewSectionReader(file, start, column.MetaData.TotalCompressedSize), column.MetaData.Codec)
			total += largest
			if form, ok := errors.AsType[unread](err); ok {
				return t.Errorf(0, "the Parquet file has %s, which is not read; save it again, as with pandas.read_parquet(FILE).to_parquet(COPY)", form)
			} else if err != nil {
				return err
			} else if largest > maxPageBytes || total > maxPagesBytes {
				return t.Errorf(0, "its pages unpack to more than the limit of %d MiB each, or %d GiB across the columns; write it with smaller pages or row groups",
					maxPageBytes>>20, maxPagesBytes>>30)
			}
		}
	}
	return nil
}

// An unread is a sound form of page that the library cannot decode.
type unread string

func (u unread) Error() string { return string(u) }

// A vetting keeps its buffers from page to page.
type vetting struct {
	pages  bufio.Reader
	packed bytes.Buffer
}

// pageHeader is the part of a page's header that tells how much memory it takes.
type pageHeader struct {
	Unpacked   int32      `thrift:"2,required"`
	Packed     int32      `thrift:"3,required"`
	Data       valueCount `thrift:"5,optional"`
	Dictionary valueCount `thrift:"7,optional"`
	DataV2     struct {
		N           int32             `thrift:"1,required"`
		Definitions int32             `thrift:"5,required"` // bytes, which are never compressed
		Repetitions int32             `thrift:"6,required"`
		Compressed  thrift.Null[bool] `thrift:"7,optional"`
	} `thrift:"8,optional"`
}

type valueCount struct {
	N int32 `thrift:"1,required"`
}

// largestPage returns the bytes that the largest of a column's pages takes, or the first that is too large.
func (v *vetting) largestPage(column io.Reader, codec format.CompressionCodec) (largest int64, err error) {
	for v.pages.Reset(column); ; {
		if _, err := v.pages.Peek(1); err == io.EOF {
			return largest, nil
		}
		var page pageHeader
		if err := decodeThrift(&v.pages, &page); err != nil {
			return 0, err
		}
		values := max(page.Data.N, page.Dictionary.N, page.DataV2.N)
		largest = max(largest, int64(page.Packed), int64(page.Unpacked), 8*int64(values))
		if largest > maxPageBytes {
			return largest, nil
		}
		v.packed.Reset()
		levels, compressed := int(page.DataV2.Definitions)+int(page.DataV2.Repetitions), page.DataV2.Compressed
		if _, err := io.CopyN(&v.packed, &v.pages, int64(page.Packed)); err != nil || levels < 0 || levels > v.packed.Len() {
			return 0, errors.New("a page is incomplete")
		}
		switch data := v.packed.Bytes()[levels:]; {
		case compressed.Valid && !compressed.V:
		case codec == format.Lz4, codec == format.LZO:
			return 0, unread("the older codec " + codec.String())
		case len(data) == 0 && codec == format.Snappy:
			return 0, unread("an empty page under Snappy")
		case len(data) > 0 && !unpacksWithin(codec, data, int(page.Unpacked)):
			return 0, errors.New("a page does not unpack to its size")
		}
	}
}

func unpacksWithin(codec format.CompressionCodec, data []byte, size int) bool {
	var n int
	var stream io.Reader
	var err error
	switch codec {
	case format.Snappy:
		n, err = snappy.DecodedLen(data)
	case format.Lz4Raw:
		n, err = lz4.UncompressBlock(data, make([]byte, size))
	case format.Brotli:
		stream = brotli.NewReader(bytes.NewReader(data))
	case format.Gzip, format.Zstd:
		stream, err = unpack(bufio.NewReader(bytes.NewReader(data)))
	}
	if stream != nil && err == nil {
		_, err = io.CopyN(io.Discard, stream, int64(size)+1)
		return err == io.EOF
	}
	return err == nil && n <= size
}

func decodeThrift(r io.Reader, value any) error {
	err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(r)).Decode(value)
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}

package shape

import (
	"encoding/binary"
	"math"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// maxPackedBytes is listed in docs/limits.md.
const maxPackedBytes = 1 << 30

func tooLarge(log *table.Log, line int) error {
	return log.Errorf(line, "to be put in time order the log is kept in memory, and it passes the limit of %d GiB; export shorter periods, and give them as several logs", maxPackedBytes>>30)
}

// A packed keeps rows in a few bytes each: the change in the time's interval and in the line, and the cells.
// It grows by blocks, each of which can be unpacked by itself.
type packed struct {
	blocks [][]byte
	latest position
}

// A position is what the next row of a block is told apart from. Times are taken by their bits, to lose nothing.
type position struct{ time, interval, kind, line int64 }

const blockBytes = 8 << 10

// add returns the number of bytes that the row takes.
func (p *packed) add(t experience.Time, line int, cells ...string) int {
	if len(p.blocks) == 0 || len(p.blocks[len(p.blocks)-1]) > blockBytes-64 {
		p.blocks, p.latest = append(p.blocks, make([]byte, 0, min(len(p.blocks), 1)*blockBytes)), position{}
	}
	block := &p.blocks[len(p.blocks)-1]
	now := position{time: int64(math.Float64bits(t.Seconds)), kind: int64(t.Offset)<<8 | int64(t.Clock), line: int64(line)}
	now.interval = now.time - p.latest.time
	b := binary.AppendVarint(*block, now.interval-p.latest.interval)
	b = binary.AppendVarint(b, now.kind-p.latest.kind)
	b = binary.AppendVarint(b, now.line-p.latest.line)
	for _, text := range cells {
		b = append(binary.AppendVarint(b, int64(len(text))), text...)
	}
	size := len(b) - len(*block)
	*block, p.latest = b, now
	return size
}

// An unpacker reads the rows of some blocks in order.
type unpacker struct {
	blocks [][]byte
	bytes  []byte // what is left of the present block
	text   string // all of that block, for cells to be cut from
	latest position
}

// next fills in a row's cells, time and line, and reports whether there was one.
func (u *unpacker) next(r *table.Row) bool {
	if len(u.bytes) == 0 {
		if len(u.blocks) == 0 {
			return false
		}
		*u = unpacker{blocks: u.blocks[1:], bytes: u.blocks[0], text: string(u.blocks[0])}
	}
	at := &u.latest
	at.interval += u.number()
	at.time += at.interval
	at.kind += u.number()
	at.line += u.number()
	r.Time = experience.Time{Seconds: math.Float64frombits(uint64(at.time)), Offset: int32(at.kind >> 8), Clock: experience.Clock(at.kind)}
	r.Line = int(at.line)
	for i := range r.Cells {
		size := int(u.number())
		r.Cells[i] = u.text[len(u.text)-len(u.bytes):][:size]
		u.bytes = u.bytes[size:]
	}
	return true
}

func (u *unpacker) number() int64 {
	n, size := binary.Varint(u.bytes)
	u.bytes = u.bytes[size:]
	return n
}

// unpack returns all rows of some blocks, which have so many cells.
func unpack(blocks [][]byte, cells int) (rows []table.Row) {
	u := unpacker{blocks: blocks}
	for r := (table.Row{Cells: make([]string, cells)}); u.next(&r); {
		rows = append(rows, r.Clone())
	}
	return rows
}

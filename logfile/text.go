package logfile

import (
	"context"
	"io"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/format"
)

// Escape makes a CSV cell safe to open in a spreadsheet, by an apostrophe that a [Reader] takes off again.
// Text that looks escaped already gets one more, so no two texts are written alike.
func Escape(text string) string { return cell.Escape(text) }

// SpellNumber returns a number as a [Reader] spells it, and any other text as it is.
func SpellNumber(text string) string { return cell.Respell(text) }

// Until returns a source for [Open] or [OpenAs] whose log ends at its last whole row once ctx is done,
// even if r is waiting for input. That read of r is then abandoned.
func Until(ctx context.Context, r io.Reader) io.Reader { return format.Until(ctx, r) }

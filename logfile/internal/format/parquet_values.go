package format

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/text/unicode/norm"

	"github.com/piaget/piaget/logfile/internal/cell"
)

const secondsADay = 24 * 60 * 60

// speller returns how to write the values of a Parquet type as a CSV file would hold them.
func speller(t parquet.Type, element format.SchemaElement) func(parquet.Value) string {
	logical := element.LogicalType.Value // the library's type knows older files' annotations, but not half floats
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return func(v parquet.Value) string {
			return spellTime(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond), time.DateTime+".999999999")
		}
	case *format.TimeType:
		unit := int64(logical.Unit.Value.Duration())
		return func(v parquet.Value) string { return spellTime(0, whole(v)*unit, time.TimeOnly+".999999999") }
	case *format.DateType:
		return func(v parquet.Value) string { return spellTime(whole(v)*secondsADay, 0, time.DateOnly) }
	case *format.DecimalType:
		return func(v parquet.Value) string {
			return cell.Respell(unscaled(v) + "e" + strconv.Itoa(-int(logical.Scale)))
		}
	case *format.IntType:
		if !logical.IsSigned {
			return spellUnsigned
		}
	case *format.Float16Type:
		return func(v parquet.Value) string { return spellFloat(half(binary.LittleEndian.Uint16(v.ByteArray())), 32) }
	case *format.UUIDType:
		return func(v parquet.Value) string {
			b := v.ByteArray()
			return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		}
	}
	return spellPlain
}

func spellPlain(v parquet.Value) string {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.FormatBool(v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.FormatInt(whole(v), 10)
	case parquet.Int96: // Spark's timestamp: nanoseconds into the day, then the Julian day
		const julian1970 = 2440588
		n := v.Int96()
		return spellTime((int64(n[2])-julian1970)*secondsADay, int64(n[1])<<32|int64(n[0]), time.DateTime+".999999999")
	case parquet.Float:
		return spellFloat(float64(v.Float()), 32)
	case parquet.Double:
		return spellFloat(v.Double(), 64)
	}
	if text := string(v.ByteArray()); utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		return norm.NFC.String(text)
	}
	return "0x" + hex.EncodeToString(v.ByteArray())
}

func whole(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func spellUnsigned(v parquet.Value) string {
	if v.Kind() == parquet.Int32 {
		return strconv.FormatUint(uint64(v.Uint32()), 10)
	}
	return strconv.FormatUint(v.Uint64(), 10)
}

// unscaled returns a decimal's digits. In bytes they are a big-endian two's complement.
func unscaled(v parquet.Value) string {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return strconv.FormatInt(whole(v), 10)
	}
	b := v.ByteArray()
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n.String()
}

// half converts from IEEE 754's 16 bits.
func half(bits uint16) float64 {
	sign := 1 - 2*float64(bits>>15)
	exponent := int(bits >> 10 & 31)
	fraction := float64(bits & 1023)
	switch exponent {
	case 0:
		return sign * math.Ldexp(fraction, -24)
	case 31:
		if fraction != 0 {
			return math.NaN()
		}
		return math.Inf(int(sign))
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}

func spellFloat(x float64, bits int) string {
	switch {
	case math.IsNaN(x):
		return ""
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	}
	return cell.Respell(strconv.FormatFloat(x, 'g', -1, bits))
}

func spellTime(seconds, nanoseconds int64, layout string) string {
	return time.Unix(seconds, nanoseconds).UTC().Format(layout)
}

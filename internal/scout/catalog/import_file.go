package catalog

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	maxCSVBytes = 512 << 20
	// A CSV file's header may follow a title or notes, within these bounds.
	maxHeaderLine, maxHeaderBytes = 20, 1 << 16

	gzipSignature, parquetSignature = "\x1f\x8b", "PAR1"
)

// readSnapshots reads a CSV or Parquet file, gzipped or not. It goes by the content, not by the name.
func readSnapshots(ctx context.Context, path string) (*snapshotFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("check the path (%w)", err)
	}
	defer func() { _ = file.Close() }()
	content := bufio.NewReader(file)
	if startsWith(content, gzipSignature) {
		unzipped, err := gzip.NewReader(content)
		if err != nil {
			return nil, fmt.Errorf("use a sound copy (%w)", err)
		}
		content = bufio.NewReader(unzipped)
	}
	var rows snapshotRows
	if startsWith(content, parquetSignature) {
		err = rows.readParquet(ctx, content)
	} else {
		err = rows.readCSV(content)
	}
	if err != nil {
		return nil, err
	}
	return rows.parse()
}

func startsWith(content *bufio.Reader, signature string) bool {
	start, _ := content.Peek(len(signature)) // an error comes again with the next read
	return string(start) == signature
}

func (s *snapshotRows) readParquet(ctx context.Context, content io.Reader) error {
	return warehouse.ReadParquet(ctx, content, func(cells []string) error {
		if s.header == nil {
			return s.setHeader(cells)
		}
		return s.add(len(s.rows)+1, cells)
	})
}

// readCSV numbers the rows by their line in the file, as an editor shows them.
func (s *snapshotRows) readCSV(content io.Reader) error {
	text, err := config.ReadTextUpTo(content, maxCSVBytes)
	if err != nil {
		return fmt.Errorf("%w: name a whole CSV, Parquet or DuckDB file, and split a large one", err)
	}
	header := findHeader(text)
	if err := s.setHeader(header.cells); err != nil {
		return err
	}
	reader := csvReader(text[header.end:], header.separator)
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if fault, isFault := errors.AsType[*csv.ParseError](err); isFault {
			return fmt.Errorf("row %d: %w: correct its quotes", header.line+fault.StartLine, fault.Err)
		}
		if err != nil {
			return err
		}
		line, _ := reader.FieldPos(0)
		if err := s.add(header.line+line, cells); err != nil {
			return err
		}
	}
}

// csvReader is strict about quotes, since one that is left open would swallow the rows after it.
func csvReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

type csvHeader struct {
	cells     []string
	separator rune
	line, end int // its number, and the offset of the next line
}

// findHeader gives the line and separator that yield the most of the columns that an import reads.
func findHeader(text string) (best csvHeader) {
	most, number, end := 0, 0, 0
	for line := range strings.Lines(text) {
		number, end = number+1, end+len(line)
		if number > maxHeaderLine || end > maxHeaderBytes {
			break
		}
		for _, separator := range ",;\t|" {
			cells, _ := csvReader(line, separator).Read() // a line that does not parse is no header
			known := 0
			for _, cell := range cells {
				if columnNamed(cell) >= 0 {
					known++
				}
			}
			if known > most {
				most, best = known, csvHeader{cells, separator, number, end}
			}
		}
	}
	return best
}

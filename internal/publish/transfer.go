package publish

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	// Rows fall into buckets by subject, or else by key. Only those of a bucket whose count or hashes differ are compared one by one.
	bucketCount = 1 << 16
	// maxNamedBuckets is where naming buckets stops being cheaper than taking all.
	maxNamedBuckets = bucketCount / 3
	// maxRowBytes is far above a body or a README.
	maxRowBytes = 64 << 20
	// spoolFormat is ClickHouse's TabSeparated, which both engines handle much faster than JSON.
	spoolFormat = `FORMAT csv, DELIMITER '\t', QUOTE '', ESCAPE '', NULLSTR '\N', NEW_LINE '\n', HEADER false, PRESERVE_ORDER false`
)

type rowKey [32]byte

// rowMark tells whether a row must be sent again. An older hubtally chose other buckets.
type rowMark struct {
	hash   uint64
	bucket uint16
}

// parseMark reads the two fields that a line begins with.
func parseMark(line []byte) (rowMark, error) {
	hashField, rest, _ := bytes.Cut(line, []byte("\t"))
	bucketField, _, _ := bytes.Cut(rest, []byte("\t"))
	hash, hashErr := strconv.ParseUint(string(hashField), 10, 64)
	bucket, bucketErr := strconv.ParseUint(string(bucketField), 10, 16)
	return rowMark{hash, uint16(bucket)}, errors.Join(hashErr, bucketErr)
}

// transfer brings one table up to date.
type transfer struct {
	*run
	remoteTable
	held holding
	// basis is for the next tableNote. notedBasis is that of the last one, if it can be trusted.
	basis, notedBasis string
	// summary is the server's buckets, as lines of number, count and hashes.
	summary []string
	// buckets is the condition for those that may differ, in either engine's SQL, or empty if none does.
	buckets string
	// parts are those that buckets names, if it names parts.
	parts   []uint16
	spooled int
	change  Change
}

// lines hands each row of a query to take, split at its tabs.
func (t *transfer) lines(query string, fields int, take func(fields []string) error) error {
	return t.Server.send(t.ctx, query+" FORMAT TabSeparated", nil, func(body io.Reader) error {
		lines := bufio.NewScanner(body)
		for lines.Scan() {
			parts := strings.Split(lines.Text(), "\t")
			if len(parts) != fields {
				return fmt.Errorf("ClickHouse's answer broke off: publish again (%.200q)", lines.Text())
			}
			if err := take(parts); err != nil {
				return err
			}
		}
		return lines.Err()
	})
}

func (t *transfer) readSummary() error {
	t.held.Live = 0
	query := "SELECT _bucket, count(), groupBitXor(_hash) FROM " + t.ownRows(t.remoteTable) + " AND _deleted = 0 GROUP BY _bucket"
	return t.lines(query, 3, func(fields []string) error {
		t.summary = append(t.summary, strings.Join(fields, " "))
		count, err := strconv.Atoi(fields[1])
		t.held.Live += count
		return err
	})
}

func (t *transfer) path() string { return filepath.Join(t.dir, t.name+".tsv") }

// hashedRows is a subquery for the table's rows, each with its bucket and hash.
func (t remoteTable) hashedRows() string {
	// DuckDB joins the last column's hash by XOR. Without the outer hash, the same change to two rows would cancel out in their bucket.
	return fmt.Sprintf(`(SELECT %s *, %s AS _bucket, hash(hash("%s")) AS _hash FROM %s)`,
		map[bool]string{true: "DISTINCT"}[t.isKeyless], t.bucket, strings.Join(t.columnNames(), `", "`), t.local)
}

// spoolQuery gives the rows as they are sent, each led by its key, hash and bucket.
func (t remoteTable) spoolQuery() string {
	var values []string
	for _, c := range t.columns {
		_, value := conversion(c)
		values = append(values, value+` AS "`+c.Name+`"`)
	}
	key := strings.Join(t.key, ", ")
	if len(t.key) > 1 {
		key = "row(" + key + ")::VARCHAR"
	}
	return fmt.Sprintf("SELECT md5(%s) AS _key, _hash, _bucket, %s FROM %s", key, strings.Join(values, ", "), t.hashedRows())
}

// spool writes the rows of the buckets that may differ to a file.
func (t *transfer) spool(lease *warehouse.Lease) error {
	if t.buckets == "" {
		return nil
	}
	if t.buckets == everyBucket && len(t.summary) > 0 {
		differing, err := warehouse.Select[string](t.ctx, lease, `
			SELECT DISTINCT split_part(line, ' ', 1) FROM (
				SELECT concat_ws(' ', _bucket, count(*), bit_xor(_hash)) AS line FROM `+t.hashedRows()+` GROUP BY _bucket
				UNION ALL SELECT unnest(string_split(?, ','))
			) GROUP BY line HAVING count(*) = 1`, strings.Join(t.summary, ","))
		if err != nil || len(differing) == 0 {
			t.buckets = ""
			return err
		}
		if len(differing) <= maxNamedBuckets {
			t.buckets = "_bucket IN (" + strings.Join(differing, ",") + ")"
		}
	}
	return lease.Filtered(t.ctx, t.inputsIn(t.parts), func() error {
		copied, err := lease.Exec(t.ctx, fmt.Sprintf("COPY (%s WHERE %s) TO %s (%s)", t.spoolQuery(), t.buckets, warehouse.QuoteText(t.path()), spoolFormat))
		t.spooled = int(copied)
		return err
	})
}

// send streams the spooled rows that the server lacks, and a tombstone for each that only the server has.
func (t *transfer) send() error {
	if t.buckets == "" || t.spooled+t.held.Live == 0 {
		return nil
	}
	theirs := map[rowKey]rowMark{}
	err := t.lines("SELECT _key, _hash, _bucket FROM "+t.ownRows(t.remoteTable)+" AND _deleted = 0 AND "+t.buckets, 3, func(fields []string) (err error) {
		var key rowKey
		copy(key[:], fields[0])
		theirs[key], err = parseMark([]byte(fields[1] + "\t" + fields[2]))
		return err
	})
	if err != nil {
		return err
	}
	t.held.Live += t.spooled - len(theirs)
	spooled, err := os.Open(t.path())
	if err != nil {
		return err
	}
	defer func() {
		spooled.Close()
		_ = os.Remove(t.path()) // only to free the room early: the folder goes at the end
	}()
	reader, writer := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := t.writeRows(writer, spooled, theirs)
		writer.CloseWithError(err)
		written <- err
	}()
	err = t.insertAny(append([]string{"_key", "_hash", "_bucket"}, t.columnNames()...), reader)
	reader.Close()
	// A spool that cannot be read breaks the request too, and is the cause.
	if cause := <-written; cause != nil && (err == nil || !errors.Is(cause, io.ErrClosedPipe)) {
		err = cause
	}
	if err != nil {
		return err
	}
	t.change.Deleted = len(theirs)
	if inserted := t.change.Sent + t.change.Deleted; inserted > 0 {
		t.held.Stored, t.held.Version = t.held.Stored+inserted, t.version
	}
	return t.bury(theirs)
}

func (t *transfer) bury(keys map[rowKey]rowMark) error {
	var tombstones bytes.Buffer
	stamp := t.stamp(t.version)
	for key := range keys {
		fmt.Fprintf(&tombstones, "%s\t1%s", key[:], stamp)
	}
	return t.insertAny([]string{"_key", "_deleted"}, &tombstones)
}

// insertAny sends no request if there is no row, which current versions would refuse.
func (t *transfer) insertAny(columns []string, from io.Reader) error {
	rows := bufio.NewReader(from)
	if _, err := rows.Peek(1); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	if err := t.begin(); err != nil {
		return err
	}
	return t.insert(t.remoteTable, columns, rows)
}

// writeRows takes each spooled row's key out of theirs, which leaves the rows that are gone.
func (t *transfer) writeRows(to io.Writer, spooled io.Reader, theirs map[rowKey]rowMark) error {
	const hashAt = len(rowKey{}) + 1
	out, stamp := bufio.NewWriterSize(to, 1<<20), t.stamp(t.version)
	lines := bufio.NewScanner(spooled)
	lines.Buffer(make([]byte, 1<<20), maxRowBytes)
	for lines.Scan() {
		line := lines.Bytes()
		key := rowKey(line)
		if old, isThere := theirs[key]; isThere {
			delete(theirs, key)
			if mark, err := parseMark(line[hashAt:]); err == nil && mark == old {
				continue
			}
		}
		t.change.Sent++
		out.Write(line)
		if _, err := out.WriteString(stamp); err != nil {
			return err
		}
	}
	if lines.Err() != nil {
		return lines.Err() // what was not read must not pass for deleted
	}
	return out.Flush()
}

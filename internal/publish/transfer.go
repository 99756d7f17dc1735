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
	// Rows fall into buckets by key. Only those of a bucket whose count or hashes differ are compared one by one.
	bucketCount = 1 << 16
	// maxNamedBuckets is where naming buckets stops being cheaper than taking all.
	maxNamedBuckets = bucketCount / 3
	// maxRowBytes is far above a body or a README.
	maxRowBytes = 64 << 20
	// spoolFormat is ClickHouse's TabSeparated, which both engines handle much faster than JSON.
	spoolFormat = `FORMAT csv, DELIMITER '\t', QUOTE '', ESCAPE '', NULLSTR '\N', NEW_LINE '\n', HEADER false, PRESERVE_ORDER false`
)

type rowKey [32]byte

// transfer brings one table up to date.
type transfer struct {
	*run
	remoteTable
	// summary is the server's buckets, as lines of number, count and hashes.
	summary []string
	// buckets is the condition for those that differ, in either engine's SQL, or empty if none does.
	buckets string
	spooled int
	change  Change
}

// own selects the rows that this shard has sent, deleted ones too.
func (t *transfer) own() string {
	return fmt.Sprintf("%s FINAL WHERE _source = %s AND _shard = %s", t.Server.qualified(t.rowsName()), Quote(t.Source), Quote(t.shard.String()))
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
	query := "SELECT _bucket, countIf(_deleted = 0), groupBitXor(if(_deleted = 0, _hash, 0)), max(_version) FROM " + t.own() + " GROUP BY _bucket"
	return t.lines(query, 4, func(fields []string) error {
		if fields[1] != "0" {
			t.summary = append(t.summary, strings.Join(fields[:3], " "))
		}
		// A clock that was set back must not make new rows lose to old ones.
		version, err := strconv.ParseUint(fields[3], 10, 64)
		t.version = max(t.version, version+2)
		return err
	})
}

func (t *transfer) path() string { return filepath.Join(t.dir, t.name+".tsv") }

// spool writes the rows of the buckets that differ to a file, each led by its key and hash.
func (t *transfer) spool(lease *warehouse.Lease) error {
	var names, values []string
	for _, c := range t.columns {
		_, value := conversion(c)
		names, values = append(names, `"`+c.Name+`"`), append(values, value+` AS "`+c.Name+`"`)
	}
	key := strings.Join(t.key, ", ")
	if len(t.key) > 1 {
		key = "row(" + key + ")::VARCHAR"
	}
	// DuckDB joins the last column's hash by XOR. Without the outer hash, the same change to two rows would cancel out in their bucket.
	rows := fmt.Sprintf("(SELECT %s *, hash(%s) %% %d AS _bucket, hash(hash(%s)) AS _hash FROM %s)",
		map[bool]string{true: "DISTINCT"}[t.isKeyless], strings.Join(t.key, ", "), bucketCount, strings.Join(names, ", "), t.local)

	t.buckets = "1 = 1"
	if len(t.summary) > 0 {
		differing, err := warehouse.Select[string](t.ctx, lease, `
			SELECT DISTINCT split_part(line, ' ', 1) FROM (
				SELECT concat_ws(' ', _bucket, count(*), bit_xor(_hash)) AS line FROM `+rows+` GROUP BY _bucket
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
	copied, err := lease.Exec(t.ctx, fmt.Sprintf("COPY (SELECT md5(%s) AS _key, _hash, _bucket, %s FROM %s WHERE %s) TO %s (%s)",
		key, strings.Join(values, ", "), rows, t.buckets, warehouse.QuoteText(t.path()), spoolFormat))
	t.spooled = int(copied)
	return err
}

// send streams the spooled rows that the server lacks, and a tombstone for each that only the server has.
func (t *transfer) send() error {
	if t.buckets == "" || t.spooled+len(t.summary) == 0 {
		return nil
	}
	theirs := map[rowKey]uint64{}
	err := t.lines("SELECT _key, _hash FROM "+t.own()+" AND _deleted = 0 AND "+t.buckets, 2, func(fields []string) (err error) {
		var key rowKey
		copy(key[:], fields[0])
		theirs[key], err = strconv.ParseUint(fields[1], 10, 64)
		return err
	})
	if err != nil {
		return err
	}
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
	return t.bury(theirs)
}

func (t *transfer) bury(keys map[rowKey]uint64) error {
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
func (t *transfer) writeRows(to io.Writer, spooled io.Reader, theirs map[rowKey]uint64) error {
	const hashAt = len(rowKey{}) + 1
	out, stamp := bufio.NewWriterSize(to, 1<<20), t.stamp(t.version)
	lines := bufio.NewScanner(spooled)
	lines.Buffer(make([]byte, 1<<20), maxRowBytes)
	for lines.Scan() {
		line := lines.Bytes()
		key := rowKey(line)
		if old, isThere := theirs[key]; isThere {
			delete(theirs, key)
			if hash, _, _ := bytes.Cut(line[hashAt:], []byte("\t")); string(hash) == strconv.FormatUint(old, 10) {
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

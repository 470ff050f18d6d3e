package train

import (
	"errors"
	"io"
	"math"
	"os"
	"strconv"
)

const logHeader = "step,rate,loss,gradient_norm,validation_loss,seconds\n"

// lossLog is the CSV of a run's losses. It grows row by row, so that it can be watched.
type lossLog struct {
	file   *os.File
	length int64
	row    []byte
}

// openLog keeps the first length bytes of the log: the rows up to the checkpoint.
func openLog(path string, length int64) (*lossLog, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	log := &lossLog{file: file}
	found, err := file.Seek(0, io.SeekEnd)
	if found >= length {
		log.length = length
	}
	if err = errors.Join(err, file.Truncate(log.length)); err == nil && log.length == 0 {
		err = log.write([]byte(logHeader))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return log, nil
}

// add writes a row, with an empty cell for each NaN.
func (l *lossLog) add(step int, values ...float64) error {
	l.row = strconv.AppendInt(l.row[:0], int64(step), 10)
	for _, value := range values {
		if l.row = append(l.row, ','); !math.IsNaN(value) {
			l.row = strconv.AppendFloat(l.row, value, 'g', 6, 64)
		}
	}
	l.row = append(l.row, '\n')
	return l.write(l.row)
}

func (l *lossLog) write(text []byte) error {
	written, err := l.file.WriteAt(text, l.length)
	l.length += int64(written)
	return err
}

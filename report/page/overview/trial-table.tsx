import {
  flexRender,
  functionalUpdate,
  getCoreRowModel,
  getFilteredRowModel,
  getPaginationRowModel,
  getSortedRowModel,
  useReactTable,
  type Header,
  type Table,
} from '@tanstack/react-table';
import { useMemo, type ReactElement } from 'react';
import { counted } from '../../../traces/figures.js';
import type { TrialTableRow } from '../../data/run.js';
import { navigate, type PageRoute } from '../route.js';
import { isFigure, trialColumns } from './trial-columns.js';

/** Pages keep thousands of trials quick, and unlike a virtual list they let Tab reach every row. */
const PAGE_SIZE = 100;
const ORDERS = {
  asc: { name: 'ascending', sign: '▲' },
  desc: { name: 'descending', sign: '▼' },
  none: { name: 'none', sign: '↕' },
} as const;

const classOf = (column: string): string | undefined => (isFigure(column) ? 'overview-number' : undefined);

interface Props {
  route: PageRoute & { run: string };
  rows: TrialTableRow[];
}

export function TrialTable({ route, rows }: Props): ReactElement {
  const { run, filter: globalFilter = '', sort = 'trial' } = route;
  const columns = useMemo(() => trialColumns(run), [run]);
  const sorting = useMemo(() => {
    const id = sort.replace(/^-/, '');
    return [{ id: columns.some((column) => column.id === id) ? id : 'trial', desc: id !== sort }];
  }, [sort, columns]);
  const isRewarded = rows.some(({ reward }) => reward !== null);
  const isMetered = rows.some(({ tokens }) => tokens);
  const table = useReactTable({
    data: rows,
    columns,
    state: {
      globalFilter,
      sorting,
      columnVisibility: useMemo(
        () => ({ tokens: isMetered, cost: isMetered, reward: isRewarded }),
        [isMetered, isRewarded],
      ),
    },
    onSortingChange: (update) => {
      const [order] = functionalUpdate(update, sorting);
      navigate({ ...route, sort: order && `${order.desc ? '-' : ''}${order.id}` }, { replace: true });
    },
    enableMultiSort: false,
    initialState: { pagination: { pageSize: PAGE_SIZE } },
    getRowId: ({ trial }) => trial,
    enableSortingRemoval: false,
    // A live run brings new rows every second, which must not turn the page.
    autoResetPageIndex: false,
    getCoreRowModel: getCoreRowModel(),
    getFilteredRowModel: getFilteredRowModel(),
    getSortedRowModel: getSortedRowModel(),
    getPaginationRowModel: getPaginationRowModel(),
  });
  const filter = (text: string): void => {
    navigate({ ...route, filter: text || undefined }, { replace: true });
    table.firstPage();
  };
  return (
    <section className="card">
      <div className="row">
        <h2 className="overview-grow">Scored trials</h2>
        <Pages table={table} />
        <input
          type="search"
          aria-label="Filter the trials"
          placeholder="Task, outcome or stop"
          value={globalFilter}
          onChange={({ target }) => filter(target.value)}
        />
      </div>
      <div className="scroll">
        <table className="overview-table" aria-label="Scored trials">
          <thead>
            <tr>
              {table.getHeaderGroups()[0]!.headers.map((header) => (
                <SortingHeader key={header.id} header={header} />
              ))}
            </tr>
          </thead>
          <tbody>
            {table.getRowModel().rows.map((row) => (
              <tr key={row.id}>
                {row.getVisibleCells().map((cell) => (
                  <td key={cell.id} className={classOf(cell.column.id)}>
                    {flexRender(cell.column.columnDef.cell, cell.getContext())}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function SortingHeader({ header }: { header: Header<TrialTableRow, unknown> }): ReactElement {
  const { column, table } = header.getContext();
  const order = ORDERS[column.getIsSorted() || 'none'];
  const sort = (): void => {
    column.toggleSorting();
    table.firstPage();
  };
  return (
    <th scope="col" aria-sort={order.name} className={classOf(column.id)}>
      <button onClick={sort}>
        {flexRender(column.columnDef.header, header.getContext())} <span aria-hidden>{order.sign}</span>
      </button>
    </th>
  );
}

function Pages({ table }: { table: Table<TrialTableRow> }): ReactElement {
  const pages = table.getPageCount();
  return (
    <>
      <span className="muted" role="status">
        {counted(table.getRowCount(), 'trial')}
        {pages > 1 && `, page ${table.getState().pagination.pageIndex + 1} of ${pages}`}
      </span>
      {pages > 1 && (
        <>
          <button disabled={!table.getCanPreviousPage()} onClick={() => table.previousPage()}>
            Previous
          </button>
          <button disabled={!table.getCanNextPage()} onClick={() => table.nextPage()}>
            Next
          </button>
        </>
      )}
    </>
  );
}

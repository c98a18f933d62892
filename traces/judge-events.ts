import { z } from 'zod';

export const judging = z.object({ lanes: z.int().positive() });

export const judgeEvents = [z.object({ type: z.literal('judge-step') })] as const;

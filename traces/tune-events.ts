import { z } from 'zod';

export const tuning = z.object({ lanes: z.int().positive() });

export const tuneEvents = [z.object({ type: z.literal('tune-step') })] as const;

import './style.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.js';
import { followTheServer, isLive } from './source.js';
import { WithData } from './ui/part.js';

if (isLive) void followTheServer();
createRoot(document.getElementById('app')!).render(
  <WithData name="index">{(index) => <App index={index} />}</WithData>,
);

import { Route, Switch } from 'wouter';
import { AssistantDetail } from './detail.tsx';
import { AssistantList } from './list.tsx';

export default function AssistantsScreen() {
  return (
    <Switch>
      <Route path="/assistants/:id">{({ id }) => <AssistantDetail key={id} id={id} />}</Route>
      <Route component={AssistantList} />
    </Switch>
  );
}
